package org.brokercast.smc.sim;

import java.util.List;
import java.util.SplittableRandom;
import org.brokercast.model.recording.Score;
import org.brokercast.model.session.Efsm;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Load;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.session.Profile;
import org.brokercast.model.session.Schedule;
import org.brokercast.model.session.Step;

/** One simulated run. Clients behave as the recorder's do: think, send, wait, and tidy up after each session. */
final class Run {
    private final Simulator simulator;
    private final Profile profile;
    private final Schedule schedule;
    private final Score score;
    private final Simulator.Witness witness;
    private final Load load;
    private final Agenda agenda;
    private final Server server;
    private final Client[] clients;
    private final Features features = new Features();
    private double nowMs;

    private static final class Client {
        final int index;

        /** A stream of its own gives a client the same sessions under every cost model. */
        final SplittableRandom random;

        Phase phase = Phase.TIDY;
        List<Operation> tidying = List.of();
        int step;
        double slowestMs;
        boolean waiting;
        Operation operation = Operation.CONNECT;
        int topic;
        int payloadBytes;
        int activeAtStart;
        double sentMs;

        Client(int index, SplittableRandom random) {
            this.index = index;
            this.random = random;
        }
    }

    Run(Simulator simulator, Simulator.Task task, Score score, Simulator.Witness witness) {
        this.simulator = simulator;
        this.profile = task.profile();
        this.schedule = task.schedule();
        this.score = score;
        this.witness = witness;
        this.load = new Load(task.clients(), profile, simulator.topicStemBytes());
        this.agenda = new Agenda(task.clients());
        SplittableRandom random = new SplittableRandom(task.seed());
        this.server =
                simulator.model().start(new Server.Context(profile, task.slowness(), random.split(), agenda::add));
        this.clients = new Client[task.clients()];
        for (int i = 0; i < clients.length; i++) {
            clients[i] = new Client(i, random.split());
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
                    operation == Operation.PUBLISH ? profile.payload().pickBytes(client.random.nextDouble()) : 0);
        }
    }

    private void beginSession(Client client) {
        load.forget(client.index);
        client.phase = schedule.begin(nowMs);
        client.step = 0;
        client.slowestMs = 0;
        think(client);
    }

    private void think(Client client) {
        agenda.add(client.index, nowMs + profile.think().pickMs(client.random.nextDouble()));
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
        double latencyMs = nowMs - client.sentMs;
        boolean success = client.phase == Phase.TIDY
                || (latencyMs <= simulator.deadlineMs()
                        && (simulator.refusalShare() == 0 || client.random.nextDouble() >= simulator.refusalShare()));
        client.waiting = false;
        client.step++;
        load.end(client.index, client.operation, client.topic, client.payloadBytes, success);
        witness.saw(client.operation, client.activeAtStart, latencyMs);
        if (client.phase == Phase.TIDY) {
            tidy(client);
            return;
        }
        double scoredMs = success ? latencyMs : Double.POSITIVE_INFINITY;
        client.slowestMs = Math.max(client.slowestMs, scoredMs);
        if (client.phase == Phase.MEASURE) {
            score.addOperation(client.operation, scoredMs);
        }
        if (success && client.step < profile.length()) {
            think(client);
        } else {
            endSession(client, success);
        }
    }

    private void endSession(Client client, boolean success) {
        if (client.phase == Phase.MEASURE) {
            score.addSession(client.slowestMs);
        }
        schedule.end(client.phase);
        if (!success) {
            load.leave(client.index);
        }
        client.phase = Phase.TIDY;
        client.tidying = load.client(client.index).tidying();
        client.step = 0;
        tidy(client);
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
