package org.brokercast.bench.check;

import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttQoS;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import org.brokercast.bench.client.Failure;
import org.brokercast.bench.client.Limits;
import org.brokercast.bench.client.Packets;
import org.brokercast.bench.client.Wire;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** One connection of a scenario's client. It speaks MQTT, waits for each answer, and judges nothing but the protocol. */
final class ScenarioClient implements Wire.Listener {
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
    private final Map<Integer, Exchange> exchanges = new HashMap<>();
    private final Wire wire;
    private @Nullable MqttConnAckMessage connack;
    private int packetId;
    private int pings;
    private boolean retired;
    private boolean closed;

    /** Hears the id of each PUBREL. */
    IntConsumer released = id -> {};

    /** The answer that a packet id waits for, and what follows it. */
    private record Exchange(MqttMessageType answer, Consumer<MqttMessage> next) {}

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
        this.wire = connections.dial(client, connect, this);
    }

    MqttConnAckMessage welcome() {
        connections.require(() -> connack != null, Rule.ANSWER, client + " gets CONNACK");
        return Objects.requireNonNull(connack);
    }

    /** Returns the granted QoS. */
    int subscribe(String filter, int qos) {
        return ask(id -> Packets.subscribe(id, connections.real(filter), qos), MqttMessageType.SUBACK);
    }

    void unsubscribe(String filter) {
        ask(id -> Packets.unsubscribe(id, connections.real(filter)), MqttMessageType.UNSUBACK);
    }

    private int ask(IntFunction<MqttMessage> request, MqttMessageType answer) {
        AtomicInteger code = new AtomicInteger();
        packetId++;
        exchange(packetId, request.apply(packetId), answer, packet -> code.set(Packets.reasonOf(packet)));
        awaitAnswers(0);
        return code.get();
    }

    /** Sends a message as soon as the broker's window allows, and does not wait for its acknowledgement. */
    void publish(Message message, boolean resend) {
        awaitAnswers(Math.max(1, Math.min(MOST_IN_FLIGHT, Limits.of(welcome()).receiveMaximum())) - 1);
        packetId = packetId % Packets.LAST_ID + 1;
        int id = packetId;
        Function<Boolean, MqttMessage> packet = again -> Packets.publish(
                id, connections.real(message.topic()), message.payload(), message.qos(), message.retain(), again);
        Consumer<MqttMessage> release = pubrec ->
                exchange(id, Packets.reply(MqttMessageType.PUBREL, id), MqttMessageType.PUBCOMP, pubcomp -> {});
        switch (message.qos()) {
            case 0 -> wire.send(packet.apply(false));
            case 1 -> exchange(id, packet.apply(false), MqttMessageType.PUBACK, puback -> {});
            default ->
                exchange(
                        id,
                        packet.apply(false),
                        MqttMessageType.PUBREC,
                        resend ? pubrec -> exchange(id, packet.apply(true), MqttMessageType.PUBREC, release) : release);
        }
    }

    private void exchange(int id, MqttMessage packet, MqttMessageType answer, Consumer<MqttMessage> next) {
        exchanges.put(id, new Exchange(answer, next));
        wire.send(packet);
    }

    /** Until at most so many are outstanding. */
    void awaitAnswers(int most) {
        while (exchanges.size() > most) {
            Map.Entry<Integer, Exchange> first = Collections.min(exchanges.entrySet(), Map.Entry.comparingByKey());
            int id = first.getKey();
            Exchange awaited = first.getValue();
            connections.require(
                    () -> !awaited.equals(exchanges.get(id)), Rule.ANSWER, client + " gets " + awaited.answer);
        }
    }

    void ping() {
        pings++;
        wire.send(MqttMessage.PINGREQ);
    }

    void awaitPong() {
        connections.require(() -> pings == 0, Rule.ANSWER, client + " gets PINGRESP");
    }

    void acknowledge(int qos, int id) {
        if (qos > 0) {
            wire.send(Packets.reply(qos == 1 ? MqttMessageType.PUBACK : MqttMessageType.PUBREC, id));
        }
    }

    /** From now on nothing that it hears counts, and the broker may close it. */
    void retire() {
        retired = true;
    }

    boolean isClosed() {
        return closed;
    }

    /** A broker should close the socket after DISCONNECT, which shows that it has read it. */
    void disconnect(Duration most) {
        retire();
        if (!closed && connack != null) {
            wire.send(MqttMessage.DISCONNECT);
            connections.await(() -> closed, most);
        }
        drop();
    }

    void drop() {
        retire();
        closed = true;
        wire.abort();
    }

    @Override
    public void packet(MqttMessage packet) {
        MqttMessage own = packet instanceof MqttPublishMessage publish
                ? publish.replace(Unpooled.wrappedBuffer(ByteBufUtil.getBytes(publish.payload())))
                : packet;
        connections.post(() -> {
            if (!retired) {
                handle(own);
            }
        });
    }

    private void handle(MqttMessage packet) {
        if (packet.decoderResult().isFailure()) {
            throw unfit("a malformed packet");
        }
        MqttMessageType type = packet.fixedHeader().messageType();
        int code = Packets.reasonOf(packet);
        if (packet instanceof MqttConnAckMessage first && connack == null) {

            connack = first;
        } else if (connack == null) {
            throw unfit(type + " before CONNACK");
        } else if (packet instanceof MqttPublishMessage publish) {
            inbox.accept(publish);
        } else if (type == MqttMessageType.PUBREL) {
            released.accept(Packets.idOf(packet));
            wire.send(Packets.reply(MqttMessageType.PUBCOMP, Packets.idOf(packet)));
        } else if (type == MqttMessageType.PINGRESP && pings > 0) {
            pings--;
        } else if (type == MqttMessageType.DISCONNECT) {
            refuseIf(REFUSALS.contains(code), type, code);
            throw cut(Units.format("DISCONNECT with reason 0x%02X", code));
        } else {
            Exchange exchange = exchanges.remove(Packets.idOf(packet));
            if (exchange == null
                    || exchange.answer != type
                    || (type == MqttMessageType.SUBACK && code > 2 && code < Packets.FIRST_ERROR)) {
                throw unfit("a " + type + " that answers nothing that it sent");
            }
            refuseIf(code >= Packets.FIRST_ERROR, type, code);
            exchange.next.accept(packet);
        }
    }

    private static void refuseIf(boolean refused, MqttMessageType type, int code) {
        if (refused) {
            throw new PlayEnded(Units.format("%s with reason 0x%02X", type, code));
        }
    }

    private PlayEnded unfit(String came) {
        return new PlayEnded(new Fault(
                Rule.PROTOCOL, Fault.Certainty.PROVEN, client + " gets only packets that fit the exchange", came));
    }

    private PlayEnded cut(String came) {
        return new PlayEnded(new Fault(Rule.CONNECTION, Fault.Certainty.LIKELY, client + " stays connected", came));
    }

    @Override
    public void closed() {
        broke(new Failure(Failure.Kind.CONNECTION, "the broker closed the connection"));
    }

    @Override
    public void broke(Failure failure) {
        connections.post(() -> {
            closed = true;
            if (failure.kind() == Failure.Kind.MACHINE) {
                throw new MachineException("Cannot go on: " + failure.message() + ".");
            }
            if (!retired) {
                throw cut(failure.message());
            }
        });
    }
}
