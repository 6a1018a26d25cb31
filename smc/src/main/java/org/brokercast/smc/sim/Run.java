package org.brokercast.smc.sim;

import java.util.List;
import java.util.SplittableRandom;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Score;
import org.brokercast.model.session.Efsm;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Group;
import org.brokercast.model.session.Load;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Pacer;
import org.brokercast.model.session.Phase;
import org.brokercast.model.session.Roster;
import org.brokercast.model.session.Schedule;
import org.brokercast.model.session.Scope;
import org.brokercast.model.session.Step;

/** One simulated run. Clients behave as the recorder's do: think, send, wait, and tidy up after each session. */
final class Run {
    private static final int EVENTS_PER_CHECK = 256;

    private final Simulator simulator;
    private final Schedule schedule;
    private final Score score;
    private final Simulator.Witness witness;
    private final Load load;
    private final Agenda agenda;
    private final Server server;
    private final Client[] clients;
    private final Features features = new Features();
    private double nowMs;
    private int events;

    private static final class Client {
        final int index;
        final Group group;

        /** A stream of its own gives a client the same sessions under every cost model. */
        final SplittableRandom random;

        final Pacer pacer;
        Phase phase = Phase.TIDY;
        List<Operation> tidying = List.of();
        int step;
        double slowestMs;
        boolean waiting;
        Operation operation = Operation.CONNECT;
        int topic;
        int payloadBytes;
        int activeAtStart;

        /** From when the latency counts. */
        double dueMs;

        double sentMs;

        Client(int index, Group group, SplittableRandom random) {
            this.index = index;
            this.group = group;
            this.random = random;
            this.pacer = new Pacer(group, random::nextDouble);
        }
    }

    Run(Simulator simulator, Simulator.Task task, Scope scope, Latencies latencies, Simulator.Witness witness) {
        Roster roster = new Roster(task.profile(), task.clients());
        this.simulator = simulator;
        this.schedule = task.schedule();
        this.score = new Score(roster, scope, latencies);
        this.witness = witness;
        this.load = new Load(roster, simulator.topicStemBytes());
        this.agenda = new Agenda(task.clients());
        SplittableRandom random = new SplittableRandom(task.seed());
        this.server = simulator.model().start(new Server.Context(roster, task.slowness(), random.split(), agenda::add));
        this.clients = new Client[task.clients()];
        for (int i = 0; i < clients.length; i++) {
            clients[i] = new Client(i, roster.group(i), random.split());
            agenda.add(i, schedule.startMs(clients[i].random.nextDouble()));
        }
    }

    Simulator.Result toEnd() {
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
        if (server.nextMs() <= agenda.firstMs()) {
            server.advance();
            return;
        }
        nowMs = agenda.firstMs();
        Client client = clients[agenda.takeFirst()];
        if (client.waiting) {
            finish(client);
        } else if (client.phase == Phase.TIDY) {
            beginSession(client);
        } else {
            Efsm state = load.client(client.index);
            Operation operation = state.pickOperation(client.random.nextDouble());
            int topic = state.pickTopic(operation, client.random.nextDouble());
            send(
                    client,
                    operation,
                    topic,
                    operation == Operation.PUBLISH ? client.group.payload().pickBytes(client.random.nextDouble()) : 0);
        }
    }

    private void beginSession(Client client) {
        if (client.phase == Phase.TIDY) {
            load.forget(client.index);
        }
        client.phase = client.group.active() ? schedule.begin(nowMs) : Phase.WARMUP;
        client.step = 0;
        client.slowestMs = 0;
        think(client);
    }

    private void think(Client client) {
        client.dueMs = client.pacer.next(nowMs, load.client(client.index).pickPauseMs(client.random.nextDouble()));
        agenda.add(client.index, Math.max(nowMs, client.dueMs));
    }

    private void send(Client client, Operation operation, int topic, int payloadBytes) {
        client.waiting = true;
        client.operation = operation;
        client.topic = topic;
        client.payloadBytes = payloadBytes;
        client.activeAtStart = load.activeRequests();
        client.sentMs = nowMs;
        load.begin(client.index, operation, topic, payloadBytes, features);
        server.submit(client.index, operation, features, nowMs);
    }

    private void finish(Client client) {
        double latencyMs = nowMs - client.dueMs;
        boolean success = client.phase == Phase.TIDY
                || (latencyMs <= simulator.deadlineMs()
                        && (simulator.refusalShare() == 0 || client.random.nextDouble() >= simulator.refusalShare()));
        client.waiting = false;
        client.step++;
        load.end(client.index, client.operation, client.topic, client.payloadBytes, success);
        witness.saw(client.operation, client.activeAtStart, nowMs - client.sentMs);
        if (client.phase == Phase.TIDY) {
            tidy(client);
            return;
        }
        double scoredMs = success ? latencyMs : Double.POSITIVE_INFINITY;
        client.slowestMs = Math.max(client.slowestMs, scoredMs);
        if (client.phase == Phase.MEASURE) {
            score.addOperation(client.group, client.operation, scoredMs);
        }
        if (success && client.step < client.group.length()) {
            think(client);
        } else {
            endSession(client, success);
        }
    }

    private void endSession(Client client, boolean success) {
        if (client.phase == Phase.MEASURE) {
            score.addSession(client.group, client.slowestMs);
        }
        schedule.end(client.phase);
        if (!success) {
            load.leave(client.index);
            client.pacer.skipBacklog();
        }
        if (!success || client.group.habit() == Group.Habit.VISIT) {
            client.phase = Phase.TIDY;
            client.tidying = load.client(client.index).tidying();
            client.step = 0;
            tidy(client);
        } else if (client.group.active()) {
            beginSession(client);
        }
    }

    private void tidy(Client client) {
        if (client.step < client.tidying.size()) {
            Operation operation = client.tidying.get(client.step);
            if (operation == Operation.CONNECT) {
                load.forget(client.index);
            }
            send(client, operation, Step.NO_TOPIC, 0);
        } else if (schedule.steady()) {
            beginSession(client);
        }
    }
}
