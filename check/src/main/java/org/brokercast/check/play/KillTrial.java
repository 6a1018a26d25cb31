package org.brokercast.check.play;

import io.netty.buffer.ByteBufUtil;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.brokercast.check.oracle.PlayEnded;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Subscribe;
import org.brokercast.check.scenario.TopicNames;
import org.brokercast.model.MachineException;

/** Counts what a broker loses when it is killed just after it has acknowledged some work. The standard promises nothing here. */
public final class KillTrial {
    private static final List<String> SUBSCRIBERS = List.of("A", "B", "C", "D", "E", "F", "G", "H", "I", "J");
    private static final int QUEUED_EACH = 5;
    private static final int QUEUED = SUBSCRIBERS.size() * QUEUED_EACH;
    private static final int RETAINED = 20;
    private static final String QUEUE = TopicNames.ROOT + "/queue";
    private static final String STORE = TopicNames.ROOT + "/store/";

    private final PlayNetwork network;

    private final Set<String> queued = new HashSet<>();
    private final Set<String> retained = new HashSet<>();

    /** What the broker had acknowledged before it was killed, and how much of that was gone afterwards. */
    public record Loss(
            boolean cameBack,
            int sessions,
            int sessionsLost,
            int queued,
            int queuedLost,
            int retained,
            int retainedLost) {}

    private KillTrial(PlayNetwork network) {
        this.network = network;
    }

    /** Empty where the broker refused a part of it, or did not answer. */
    public static Optional<Loss> run(BrokerUnderCheck broker) {
        KillTrial trial = new KillTrial(
                broker.network(broker.protocols().get(0), broker.pace().thorough()));
        try {
            trial.store();
            broker.bench().restart(true);
            return Optional.of(trial.count());
        } catch (PlayEnded unanswered) {
            return Optional.empty();
        } catch (MachineException unstarted) {
            broker.markDown();
            return Optional.of(trial.loss(false, 0));
        } finally {
            trial.network.cleanup.run(trial.network);
        }
    }

    private Loss loss(boolean cameBack, int sessions) {
        int clients = SUBSCRIBERS.size();
        return new Loss(
                cameBack,
                clients,
                clients - sessions,
                QUEUED,
                QUEUED - queued.size(),
                RETAINED,
                RETAINED - retained.size());
    }

    private void store() {
        for (String client : SUBSCRIBERS) {
            ClientConnection subscriber = connect(client, true);
            subscribe(subscriber, client, QUEUE);
            subscriber.disconnect();
        }
        ClientConnection publisher = connect("P", false);
        for (int i = 0; i < RETAINED + QUEUED_EACH; i++) {
            String topic = i < RETAINED ? STORE + i : QUEUE;

            publisher.publish(new Message(i + 1, 0, topic, 1, i < RETAINED, Message.USUAL_BYTES, false), false);
        }
        publisher.awaitAnswers(0);
        publisher.drop();
    }

    private Loss count() {
        int sessions = (int) SUBSCRIBERS.stream()
                .filter(client ->
                        connect(client, true).welcome().variableHeader().isSessionPresent())
                .count();
        ClientConnection reader = connect("P", false);
        IntStream.range(0, RETAINED).forEach(i -> subscribe(reader, "P", STORE + i));
        network.await(() -> queued.size() == QUEUED && retained.size() == RETAINED, network.timeouts.deadline());
        return loss(true, sessions);
    }

    private ClientConnection connect(String client, boolean keep) {
        Connect step = new Connect(client, !keep, keep, null);

        return ClientConnection.connect(network, step, null, (from, packet) -> {
            (keep ? queued : retained).add(client + ByteBufUtil.hexDump(packet.payload()));
            from.acknowledge(
                    packet.fixedHeader().qosLevel().value(),
                    packet.variableHeader().packetId());
        });
    }

    private static void subscribe(ClientConnection connection, String client, String filter) {
        connection.subscribe(new Subscribe(client, filter, 1), granted -> {});
        connection.awaitAnswers(0);
    }
}
