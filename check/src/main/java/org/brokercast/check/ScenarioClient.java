package org.brokercast.check;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.IntConsumer;
import java.util.function.UnaryOperator;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** One connection of a scenario's client. It speaks MQTT, waits for each answer, and judges nothing but the protocol. */
final class ScenarioClient implements MqttChannel.Listener {
    /** MQTT 3.1.1 cannot declare a Receive Maximum, and Mosquitto's is 20. */
    static final int MOST_IN_FLIGHT = 10;

    private static final Duration RETRY_PAUSE = Duration.ofMillis(20);

    private final ScenarioConnections connections;
    private final ScenarioStep.Connect step;
    private final Inbox inbox;
    private final StepPackets packets;
    private final PacketTap tap;
    private final MqttChannel channel;
    private @Nullable MqttConnAckMessage connack;
    private @Nullable KeepAlive keepAlive;
    private boolean open;
    private boolean gathering;
    private boolean retired;
    private boolean closed;

    /** Whether it has sent a forbidden packet, and how the broker answered that, unless by closing. */
    private boolean offended;

    private @Nullable String acceptance;
    private boolean refused;

    /** Hears what a broker sends of its own accord. */
    interface Inbox {
        void message(ScenarioClient connection, MqttPublishMessage packet);

        /** Hears the id of each PUBREL. */
        default void released(ScenarioClient connection, int packetId) {}
    }

    /** Connects. A broker that is still busy with this client's last connection is asked again, until the deadline. */
    static ScenarioClient connect(
            ScenarioConnections connections, ScenarioStep.Connect step, @Nullable Message will, Inbox inbox) {
        Countdown time = new Countdown(connections.timeouts.deadline());
        while (true) {
            ScenarioClient connection = new ScenarioClient(connections, step, will, inbox, false, null);
            int code = -1;
            try {
                code = Packets.reasonOf(connection.awaitConnack());
            } finally {
                if (code != 0) {
                    connection.drop();
                }
            }
            if (code == 0) {
                return connection;
            }
            BrokerAnswers.refuseIf(!Packets.busy(code) || time.expired(), MqttMessageType.CONNACK, code);
            connections.await(() -> false, RETRY_PAUSE);
        }
    }

    /**
     * Starts to connect.
     *
     * @param gathering whether the CONNECT waits for {@link #flush}
     * @param spoil makes a forbidden packet of the CONNECT
     */
    ScenarioClient(
            ScenarioConnections connections,
            ScenarioStep.Connect step,
            @Nullable Message will,
            Inbox inbox,
            boolean gathering,
            @Nullable UnaryOperator<byte[]> spoil) {
        this.connections = connections;
        this.step = step;
        this.inbox = inbox;
        this.gathering = gathering;
        this.offended = spoil != null;
        this.packets = new StepPackets(connections);
        MqttMessageBuilders.ConnectBuilder connect = packets.connect(step, will);
        this.tap = new PacketTap(
                connections.log,
                step.client(),
                connect.build(),
                Objects.requireNonNullElse(spoil, UnaryOperator.identity()),
                gathering,
                () -> connections.post(() -> open = true));
        this.channel = connections.dial(step.client(), connect, this, tap);
    }

    /** Until packets may follow the CONNECT. */
    void awaitOpen() {
        require(() -> open, MqttMessageType.CONNACK);
    }

    private MqttConnAckMessage awaitConnack() {
        require(() -> connack != null, MqttMessageType.CONNACK);
        return Objects.requireNonNull(connack);
    }

    /** Waits for a CONNACK that accepts the connection on the terms that it asked for. */
    MqttConnAckMessage welcome() {
        MqttConnAckMessage welcome = awaitConnack();
        BrokerAnswers.refuseIf(Packets.reasonOf(welcome) != 0, MqttMessageType.CONNACK, Packets.reasonOf(welcome));
        Options asked = step.options();
        requireOffered(asked, Option.KEEP_ALIVE, MqttPropertyType.SERVER_KEEP_ALIVE, asked.get(Option.KEEP_ALIVE));
        requireOffered(
                asked,
                Option.SESSION_EXPIRY,
                MqttPropertyType.SESSION_EXPIRY_INTERVAL,
                asked.get(Option.SESSION_EXPIRY));
        return welcome;
    }

    private int declared(MqttPropertyType type, int absent) {
        return connack == null ? absent : Packets.property(connack, type, absent);
    }

    /** A step must not use an option that the CONNACK rules out by giving a property another value. */
    private void requireOffered(Options options, Option option, MqttPropertyType type, int wanted) {
        if (options.has(option) && declared(type, wanted) != wanted) {
            throw BrokerAnswers.ruledOut(option);
        }
    }

    int aliasMaximum() {
        return declared(MqttPropertyType.TOPIC_ALIAS_MAXIMUM, 0);
    }

    /** Does not wait for the SUBACK, which tells {@code granted} its QoS. */
    void subscribe(ScenarioStep.Subscribe subscribe, IntConsumer granted) {
        requireOffered(subscribe.options(), Option.SHARE, MqttPropertyType.SHARED_SUBSCRIPTION_AVAILABLE, 1);
        requireOffered(
                subscribe.options(), Option.SUBSCRIPTION_ID, MqttPropertyType.SUBSCRIPTION_IDENTIFIER_AVAILABLE, 1);
        channel.request(id -> packets.subscribe(id, subscribe), MqttMessageType.SUBACK, (type, reason) -> {
            BrokerAnswers.requireAccepted(
                    type, reason, "the filter " + packets.filter(subscribe.filter(), subscribe.options()));
            granted.accept(reason);
        });
    }

    /** Does not wait for the UNSUBACK. */
    void unsubscribe(ScenarioStep.Unsubscribe unsubscribe) {
        channel.request(
                id -> packets.unsubscribe(id, unsubscribe),
                MqttMessageType.UNSUBACK,
                (type, reason) -> BrokerAnswers.requireAccepted(
                        type, reason, "the filter " + packets.filter(unsubscribe.filter(), unsubscribe.options())));
    }

    /** Sends a message as soon as the broker's window allows, and does not wait for its acknowledgement. */
    void publish(Message message, boolean resend) {
        awaitAnswers(Math.max(
                        1,
                        Math.min(
                                MOST_IN_FLIGHT, declared(MqttPropertyType.RECEIVE_MAXIMUM, connections.receiveMaximum)))
                - 1);
        if (connack != null && aliasMaximum() == 0 && message.options().has(Option.TOPIC_ALIAS)) {
            throw BrokerAnswers.ruledOut(Option.TOPIC_ALIAS);
        }
        MqttChannel.Publication publication = packets.publish(message, aliasMaximum());
        if (message.qos() == 0) {
            channel.send(publication.packet(0, false));
        } else {
            channel.publish(
                    publication,
                    message.qos(),
                    resend,
                    (type, reason) -> BrokerAnswers.requireAccepted(
                            type, reason, "the topic " + packets.filter(message.topic(), Options.NONE)));
        }
    }

    /** From now on its packets wait for {@link #flush}. */
    void gather() {
        gathering = true;
        tap.gather();
    }

    void flush() {
        if (gathering) {
            gathering = false;
            tap.flush();
        }
    }

    /** Until at most so many are outstanding. */
    void awaitAnswers(int most) {
        while (channel.unanswered().size() > most) {
            flush();
            awaitAnswer(channel.unanswered().iterator().next());
        }
    }

    /** Until each message of QoS 2 has been received, so that the PUBRELs are gathered. */
    void awaitReceipts() {
        for (Optional<MqttChannel.Exchange> next = unreceived(); next.isPresent(); next = unreceived()) {
            awaitAnswer(next.get());
        }
    }

    private Optional<MqttChannel.Exchange> unreceived() {
        return channel.unanswered().stream()
                .filter(exchange -> exchange.answer() == MqttMessageType.PUBREC)
                .findFirst();
    }

    private void awaitAnswer(MqttChannel.Exchange oldest) {
        int before = channel.answers();
        require(() -> channel.answers() > before, oldest.answer());
    }

    private void require(BooleanSupplier done, MqttMessageType answer) {
        connections.require(done, BrokerAnswers.missing(step.client(), answer));
    }

    void ping() {
        if (!retired) {
            Optional.ofNullable(keepAlive).ifPresent(timer -> timer.pinging(channel.awaitsPong()));
            channel.ping();
        }
    }

    void awaitPong() {
        require(() -> !channel.awaitsPong(), MqttMessageType.PINGRESP);
    }

    boolean outlastsItsKeepAlive(Duration wait) {
        return wait.toSeconds() > 2L * StepPackets.keepAliveSeconds(step.options());
    }

    /** Sends nothing more of its own accord, and returns how long the broker must bear that. */
    Duration fallSilent() {
        return Objects.requireNonNull(keepAlive).stop();
    }

    void acknowledge(int qos, int id) {
        channel.acknowledge(qos, id);
    }

    void reject(int qos, int id) {
        channel.send(StepPackets.rejection(qos, id));
    }

    /** Sends a forbidden packet. From now on only the broker's answer to that counts. */
    void offend(byte[] packet) {
        offended = true;
        stopPinging();
        tap.sendRaw(packet);
    }

    /** Empty if the broker refuses the forbidden packet or closes the connection in time. Otherwise, what it did instead. */
    Optional<String> awaitRefusal(Rule rule) {
        connections.await(() -> closed || refused || acceptance != null, connections.timeouts.with(rule));
        return connections.await(
                        () -> closed || refused, acceptance == null ? Duration.ZERO : connections.timeouts.brief())
                ? Optional.empty()
                : Optional.of(Objects.requireNonNullElse(acceptance, "nothing"));
    }

    /** From now on nothing that it hears counts, and the broker may close it. */
    void retire() {
        retired = true;
        stopPinging();
        channel.ignorePackets();
    }

    private void stopPinging() {
        Optional.ofNullable(keepAlive).ifPresent(KeepAlive::stop);
    }

    boolean isRetired() {
        return retired;
    }

    boolean isClosed() {
        return closed;
    }

    /** A broker should close the socket after DISCONNECT, which shows that it has read it. */
    void disconnect(Options options, Duration most) {
        retire();
        if (!closed && connack != null) {
            flush();
            channel.send(StepPackets.disconnect(options));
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
        if (offended) {
            unexpected(MqttMessageType.CONNACK, Packets.reasonOf(first));
            return;
        }
        int seconds = declared(MqttPropertyType.SERVER_KEEP_ALIVE, StepPackets.keepAliveSeconds(step.options()));
        keepAlive = seconds == 0 ? null : new KeepAlive(seconds, connections, this::ping);
    }

    @Override
    public void message(MqttPublishMessage message) {
        if (!offended) {
            inbox.message(this, message);
        }
    }

    @Override
    public void released(int packetId) {
        inbox.released(this, packetId);
    }

    @Override
    public void disconnected(int reason, String why) {
        refused = offended;
        if (!offended) {
            BrokerAnswers.requireNoPolicy(reason);
            throw cut(Units.format("DISCONNECT with reason 0x%02X", reason));
        }
    }

    @Override
    public void unexpected(MqttMessageType type, int reason) {
        if (!offended) {
            unexpected(type);
        } else if (reason >= Packets.FIRST_ERROR || (type == MqttMessageType.CONNACK && reason > 0)) {
            refused = true;
        } else {
            acceptance = type + " without an error, on a connection that stays open";
        }
    }

    @Override
    public void unexpected(@Nullable MqttMessageType type) {
        Fault fault = BrokerAnswers.unexpected(step.client(), type, connack != null);
        if (!offended) {
            throw new PlayEnded(fault);
        }
        acceptance = fault.came();
    }

    private PlayEnded cut(String came) {
        return Optional.ofNullable(keepAlive)
                .flatMap(timer -> timer.explain(step.client(), came))
                .orElseGet(() -> new PlayEnded(
                        new Fault(Rule.CONNECTION, Fault.Certainty.LIKELY, step.client() + " stays connected", came)));
    }

    @Override
    public void ended(Failure failure) {
        closed = true;
        if (failure.kind() == Failure.Kind.MACHINE) {
            throw new MachineException("Cannot go on: " + failure.message() + ".");
        }
        if (!retired && !offended) {
            throw cut(failure.message());
        }
    }
}
