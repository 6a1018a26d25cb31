package org.brokercast.bench.check;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttQoS;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import org.brokercast.bench.client.Failure;
import org.brokercast.bench.client.Limits;
import org.brokercast.bench.client.MqttChannel;
import org.brokercast.bench.client.Packets;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** One connection of a scenario's client. It speaks MQTT, waits for each answer, and judges nothing but the protocol. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the connection, and that is reported.
final class ScenarioClient implements MqttChannel.Listener {
    /** So that a session which could not be cleaned up goes by itself, on MQTT 5. */
    static final int EXPIRY_SECONDS = 600;

    private static final int KEEP_ALIVE_SECONDS = 600;

    /** MQTT 3.1.1 cannot declare a Receive Maximum, and Mosquitto's is 20. */
    private static final int MOST_IN_FLIGHT = 10;

    private static final Duration RETRY_PAUSE = Duration.ofMillis(20);

    /**
     * The reasons of a DISCONNECT by which a broker enforces its policy or a limit, and does not accuse the client of breaking
     * the standard: authority, load, a topic that it does not accept, size, rate, quota, or a feature that it lacks.
     */
    private static final Set<Integer> REFUSALS =
            Set.of(0x87, 0x89, 0x8F, 0x90, 0x95, 0x96, 0x97, 0x98, 0x9A, 0x9B, 0x9C, 0x9D, 0x9F, 0xA0, 0xA2);

    private final ScenarioConnections connections;
    private final String client;
    private final Consumer<MqttPublishMessage> inbox;
    private final MqttChannel channel;
    private @Nullable MqttConnAckMessage connack;

    private boolean retired;
    private boolean closed;

    /** Hears the id of each PUBREL. */
    IntConsumer released = id -> {};

    /** Connects. A broker that is still busy with this client's last connection is asked again, until the deadline. */
    static ScenarioClient connect(
            ScenarioConnections connections,
            ScenarioStep.Connect step,
            @Nullable Message will,
            Consumer<MqttPublishMessage> inbox) {
        Countdown time = new Countdown(connections.timeouts.deadline());
        while (true) {
            ScenarioClient connection = new ScenarioClient(connections, step, will, inbox);
            int code = -1;
            try {
                code = Packets.reasonOf(connection.welcome());
            } finally {
                if (code != 0) {
                    connection.drop();
                }
            }
            if (code == 0) {
                return connection;
            }
            refuseIf(!Packets.busy(code) || time.expired(), MqttMessageType.CONNACK, code);
            connections.await(() -> false, RETRY_PAUSE);
        }
    }

    private ScenarioClient(
            ScenarioConnections connections,
            ScenarioStep.Connect step,
            @Nullable Message will,
            Consumer<MqttPublishMessage> inbox) {
        this.connections = connections;
        this.client = step.client();
        this.inbox = inbox;
        MqttMessageBuilders.ConnectBuilder connect = Packets.connect(
                connections.protocol,
                connections.clientId(client),
                step.clean(),
                KEEP_ALIVE_SECONDS,
                step.keep() ? EXPIRY_SECONDS : 0);
        if (will != null) {
            connect.willFlag(true)
                    .willTopic(connections.real(will.topic()))
                    .willMessage(will.payload())
                    .willQoS(MqttQoS.valueOf(will.qos()))
                    .willRetain(will.retain());
        }
        this.channel = connections.dial(client, connect, this);
    }

    MqttConnAckMessage welcome() {
        connections.require(() -> connack != null, Rule.ANSWER, client + " gets CONNACK");
        return Objects.requireNonNull(connack);
    }

    /** Returns the granted QoS. */
    int subscribe(String filter, int qos) {
        AtomicInteger granted = new AtomicInteger();
        channel.subscribe(connections.real(filter), qos, (type, reason) -> {
            requireAccepted(type, reason);
            granted.set(reason);
        });
        awaitAnswers(0);
        return granted.get();
    }

    void unsubscribe(String filter) {
        channel.unsubscribe(connections.real(filter), ScenarioClient::requireAccepted);
        awaitAnswers(0);
    }

    /** Sends a message as soon as the broker's window allows, and does not wait for its acknowledgement. */
    void publish(Message message, boolean resend) {
        awaitAnswers(Math.max(1, Math.min(MOST_IN_FLIGHT, Limits.of(welcome()).receiveMaximum())) - 1);
        String topic = connections.real(message.topic());
        if (message.qos() == 0) {
            channel.publishAtMostOnce(topic, message.payload(), message.retain());
        } else {
            channel.publish(
                    topic, message.payload(), message.qos(), message.retain(), resend, ScenarioClient::requireAccepted);
        }
    }

    /** Until at most so many are outstanding. */
    void awaitAnswers(int most) {
        while (channel.unanswered().size() > most) {
            MqttChannel.Exchange oldest = channel.unanswered().iterator().next();
            int before = channel.answers();
            connections.require(() -> channel.answers() > before, Rule.ANSWER, client + " gets " + oldest.answer());
        }
    }

    void ping() {
        channel.ping();
    }

    void awaitPong() {
        connections.require(() -> !channel.awaitsPong(), Rule.ANSWER, client + " gets PINGRESP");
    }

    void acknowledge(int qos, int id) {
        channel.acknowledge(qos, id);
    }

    /** From now on nothing that it hears counts, and the broker may close it. */
    void retire() {
        retired = true;
        channel.ignorePackets();
    }

    boolean isClosed() {
        return closed;
    }

    /** A broker should close the socket after DISCONNECT, which shows that it has read it. */
    void disconnect(Duration most) {
        retire();
        if (!closed && connack != null) {
            channel.disconnect();
            connections.await(() -> closed, most);
        }
        drop();
    }

    void drop() {
        retire();
        closed = true;
        channel.abort();
    }

    @Override
    public void connack(MqttConnAckMessage first) {
        connack = first;
    }

    @Override
    public void message(MqttPublishMessage message) {
        inbox.accept(message);
    }

    @Override
    public void released(int packetId) {
        released.accept(packetId);
    }

    @Override
    public void disconnected(int reason) {
        refuseIf(REFUSALS.contains(reason), MqttMessageType.DISCONNECT, reason);
        throw cut(Units.format("DISCONNECT with reason 0x%02X", reason));
    }

    @Override
    public void unexpected(@Nullable MqttMessageType type) {
        String came = type == null
                ? "a malformed packet"
                : connack == null ? type + " before CONNACK" : "a " + type + " that answers nothing that it sent";
        throw new PlayEnded(new Fault(
                Rule.PROTOCOL, Fault.Certainty.PROVEN, client + " gets only packets that fit the exchange", came));
    }

    private static void requireAccepted(MqttMessageType type, int reason) {
        refuseIf(reason >= Packets.FIRST_ERROR, type, reason);
    }

    private static void refuseIf(boolean refused, MqttMessageType type, int code) {
        if (refused) {
            throw new PlayEnded(Units.format("%s with reason 0x%02X", type, code));
        }
    }

    private PlayEnded cut(String came) {
        return new PlayEnded(new Fault(Rule.CONNECTION, Fault.Certainty.LIKELY, client + " stays connected", came));
    }

    @Override
    public void ended(Failure failure) {
        closed = true;
        if (failure.kind() == Failure.Kind.MACHINE) {
            throw new MachineException("Cannot go on: " + failure.message() + ".");
        }
        if (!retired) {
            throw cut(failure.message());
        }
    }
}
