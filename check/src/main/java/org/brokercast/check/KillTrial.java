package org.brokercast.check;

import io.netty.buffer.ByteBufUtil;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.brokercast.model.MachineException;

/** Counts what a broker loses when it is killed just after it has acknowledged some work. The standard promises nothing here. */
final class KillTrial {
    private static final List<String> SUBSCRIBERS = List.of("A", "B", "C", "D", "E", "F", "G", "H", "I", "J");
    private static final int QUEUED_EACH = 5;
    private static final int RETAINED = 20;
    private static final String QUEUE = "bc/" + Names.RUN + "/queue";
    private static final String STORE = "bc/" + Names.RUN + "/store/";

    private final ScenarioConnections connections;
    private final List<ScenarioClient> opened = new ArrayList<>();
    private final List<ScenarioStep> begun = new ArrayList<>();
    private final Set<String> queued = new HashSet<>();
    private final Set<String> retained = new HashSet<>();

    private KillTrial(ScenarioConnections connections) {
        this.connections = connections;
    }

    /** Empty where the broker refused a part of it, or did not answer. */
    static Optional<Checkup.KillLoss> run(Stage stage) {
        KillTrial trial = new KillTrial(stage.connections(stage.protocols().get(0), stage.pace.thorough()));
        try {
            trial.store();
            stage.bench().restart(true);
            return Optional.of(trial.count());
        } catch (PlayEnded unanswered) {
            return Optional.empty();
        } catch (MachineException unstarted) {
            stage.markDown();
            return Optional.of(loss(0, 0, 0, false));
        } finally {
            Cleanup.clean(trial.connections, trial.opened, trial.begun);
        }
    }

    private static Checkup.KillLoss loss(int sessions, int queued, int retained, boolean cameBack) {
        int allQueued = SUBSCRIBERS.size() * QUEUED_EACH;
        return new Checkup.KillLoss(
                cameBack,
                SUBSCRIBERS.size(),
                SUBSCRIBERS.size() - sessions,
                allQueued,
                allQueued - queued,
                RETAINED,
                RETAINED - retained);
    }

    private void store() {
        for (String client : SUBSCRIBERS) {
            ScenarioClient subscriber = connect(client, true);
            subscribe(subscriber, client, QUEUE);
            subscriber.disconnect(Options.NONE, connections.timeouts.grace());
        }
        ScenarioClient publisher = connect("P", false);
        for (int i = 0; i < RETAINED + QUEUED_EACH; i++) {
            String topic = i < RETAINED ? STORE + i : QUEUE;
            begun.add(
                    new ScenarioStep.Publish("P", topic, 1, i < RETAINED, 1, ScenarioStep.Publish.USUAL_BYTES, false));
            publisher.publish(
                    new Message(i + 1, 0, topic, 1, i < RETAINED, ScenarioStep.Publish.USUAL_BYTES, false), false);
        }
        publisher.awaitAnswers(0);
        publisher.drop();
    }

    private Checkup.KillLoss count() {
        int sessions = (int) SUBSCRIBERS.stream()
                .filter(client ->
                        connect(client, true).welcome().variableHeader().isSessionPresent())
                .count();
        ScenarioClient reader = connect("P", false);
        IntStream.range(0, RETAINED).forEach(i -> subscribe(reader, "P", STORE + i));
        connections.await(
                () -> queued.size() == SUBSCRIBERS.size() * QUEUED_EACH && retained.size() == RETAINED,
                connections.timeouts.deadline());
        return loss(sessions, queued.size(), retained.size(), true);
    }

    private ScenarioClient connect(String client, boolean keep) {
        ScenarioStep.Connect step = new ScenarioStep.Connect(client, !keep, keep, null);
        begun.add(step);
        ScenarioClient connection = ScenarioClient.connect(connections, step, null, (from, packet) -> {
            (keep ? queued : retained).add(client + ByteBufUtil.hexDump(packet.payload()));
            from.acknowledge(
                    packet.fixedHeader().qosLevel().value(),
                    packet.variableHeader().packetId());
        });
        opened.add(connection);
        return connection;
    }

    private static void subscribe(ScenarioClient connection, String client, String filter) {
        connection.subscribe(new ScenarioStep.Subscribe(client, filter, 1), granted -> {});
        connection.awaitAnswers(0);
    }
}
