package org.brokercast.smc.sim;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.brokercast.model.lifecycle.Agenda;
import org.brokercast.model.lifecycle.ClientLifecycle;
import org.brokercast.model.lifecycle.FeatureTracker;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Score;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Roster;

/** One simulated run, which drives the clients' life cycles in virtual time. */
final class Run implements Server.Answers {
    private static final int EVENTS_PER_CHECK = 256;

    private final Simulator simulator;
    private final Schedule schedule;
    private final Score score;
    private final Simulator.Witness witness;
    private final FeatureTracker load;
    private final Agenda agenda;
    private final Server server;
    private final SimulatedClient[] clients;
    private final Unanswered unanswered;
    private final SplittableRandom refusals;
    private final Features features = new Features();
    private double nowMs;
    private int events;

    Run(Simulator simulator, Simulator.Task task, Scope scope, Latencies latencies, Simulator.Witness witness) {
        Roster roster = new Roster(task.profile(), task.clients());
        this.simulator = simulator;
        this.schedule = task.schedule();
        this.score = new Score(roster, scope, latencies);
        this.witness = witness;
        this.load = new FeatureTracker(roster, simulator.topicStemBytes());
        this.agenda = new Agenda(task.clients());
        this.unanswered = new Unanswered(task.clients());
        SplittableRandom random = new SplittableRandom(task.seed());
        this.clients = new SimulatedClient[task.clients()];
        Arrays.setAll(clients, i -> new SimulatedClient(i, roster.group(i), random.split()));
        this.refusals = random.split();
        this.server = simulator.model().start(new Server.Context(roster, task.slowness(), random.split(), this));
    }

    Simulator.Result toEnd() {
        Arrays.stream(clients).forEach(ClientLifecycle::start);
        while (!schedule.measuring(nowMs)) {
            next();
        }
        double fromMs = nowMs;
        double cpuBeforeMs = server.cpuMs(nowMs);
        while (!schedule.over(nowMs)) {
            next();
        }
        return new Simulator.Result(score, 100 * (server.cpuMs(nowMs) - cpuBeforeMs) / (nowMs - fromMs));
    }

    private void next() {
        if (events++ % EVENTS_PER_CHECK == 0) {
            simulator.budget().check();
        }
        double serverMs = server.nextMs();
        double clientsMs = agenda.firstMs();
        if (unanswered.firstDeadlineMs() < (serverMs <= clientsMs ? serverMs : clientsMs)) {
            server.abandon(unanswered.first());
            at(unanswered.first(), Double.POSITIVE_INFINITY);
        } else if (serverMs <= clientsMs) {
            server.advance();
        } else {
            nowMs = clientsMs;
            clients[agenda.takeFirst()].resume();
        }
    }

    @Override
    public void at(int client, double timeMs) {
        if (unanswered.contains(client)) {
            double deadlineMs = unanswered.remove(client);
            clients[client].failed |= timeMs > deadlineMs;
            agenda.add(client, timeMs > deadlineMs ? deadlineMs : timeMs);
        }
    }

    @Override
    public void refusedAt(int client, double timeMs) {
        clients[client].failed |= unanswered.contains(client);
        at(client, timeMs);
    }

    private final class SimulatedClient extends ClientLifecycle {
        private boolean waiting;
        private boolean failed;
        private double slowestMs;
        private Operation sent = Operation.CONNECT;
        private int sentTopic;
        private int sentBytes;
        private int activeAtStart;
        private double countsFromMs;
        private double sentMs;

        SimulatedClient(int index, Group group, SplittableRandom random) {
            super(index, group, load, schedule, random);
        }

        @Override
        protected void wakeAt(double timeMs) {
            if (timeMs <= nowMs && session() >= 0) {
                wake(nowMs);
            } else {
                agenda.add(index, timeMs);
            }
        }

        @Override
        protected void send(Operation operation, int topic, int payloadBytes, double dueMs, boolean timed) {
            waiting = true;
            failed = simulator.refusalShare() > 0 && refusals.nextDouble() < simulator.refusalShare();
            sent = operation;
            sentTopic = topic;
            sentBytes = payloadBytes;
            activeAtStart = load.activeRequests();
            countsFromMs = timed ? dueMs : nowMs;
            sentMs = nowMs;
            load.begin(index, operation, topic, payloadBytes, features);
            unanswered.add(index, nowMs + simulator.deadlineMs());
            server.submit(index, operation, features, nowMs);
        }

        void resume() {
            if (!waiting) {
                wake(nowMs);
                return;
            }
            waiting = false;
            boolean success = !failed && nowMs - countsFromMs <= simulator.deadlineMs();
            load.end(index, sent, sentTopic, sentBytes, success);
            witness.saw(sent, activeAtStart, nowMs - sentMs);
            if (phase() == Phase.MEASURE) {
                double latencyMs = success ? nowMs - countsFromMs : Double.POSITIVE_INFINITY;
                slowestMs = Math.max(slowestMs, latencyMs);
                score.addOperation(group, sent, latencyMs);
            }
            ended(nowMs, success);
        }

        @Override
        protected void sessionBegan(boolean fresh) {
            slowestMs = 0;
        }

        @Override
        protected void sessionEnded() {
            if (phase() == Phase.MEASURE) {
                score.addSession(group, slowestMs);
            }
        }
    }
}
