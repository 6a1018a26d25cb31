package org.brokercast.check.play;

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
import org.brokercast.check.oracle.PlayEnded;
import org.brokercast.check.packets.PacketTap;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Options;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Subscribe;
import org.brokercast.check.scenario.ScenarioStep.Unsubscribe;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Offence;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** One connection of a scenario's client. It speaks MQTT, waits for each answer, and judges nothing but the protocol. */
final class ClientConnection implements MqttChannel.Listener {
    /** MQTT 3.1.1 cannot declare a Receive Maximum, and Mosquitto's is 20. */
    static final int MOST_IN_FLIGHT = 10;

    private static final Duration RETRY_PAUSE = Duration.ofMillis(20);

    private final PlayNetwork network;
    private final Connect step;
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
        void message(ClientConnection connection, MqttPublishMessage packet);

        /** Hears the id of each PUBREL. */
        default void released(ClientConnection connection, int packetId) {}
    }

    /** Connects. A broker that is still busy with this client's last connection is asked again, until the deadline. */
    static ClientConnection connect(PlayNetwork network, Connect step, @Nullable Message will, Inbox inbox) {
        Countdown time = new Countdown(network.timeouts.deadline());
        while (true) {
            ClientConnection connection = new ClientConnection(network, step, will, inbox, false, null);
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
            network.listen(RETRY_PAUSE);
        }
    }

    /**
     * Starts to connect.
     *
     * @param gathering whether the CONNECT waits for {@link #flush}
     * @param spoil makes a forbidden packet of the CONNECT
     */
    ClientConnection(
            PlayNetwork network,
            Connect step,
            @Nullable Message will,
            Inbox inbox,
            boolean gathering,
            @Nullable UnaryOperator<byte[]> spoil) {
        this.network = network;
        this.step = step;
        this.inbox = inbox;
        this.gathering = gathering;
        this.offended = spoil != null;
        this.packets = new StepPackets(network);
        MqttMessageBuilders.ConnectBuilder connect = packets.connect(step, will);
        Runnable onOpen = () -> network.post(() -> open = true);
        this.tap = new PacketTap(network.log, step.client(), connect.build(), spoil, gathering, onOpen);
        this.channel = network.dial(step.client(), connect, this, tap);
        network.cleanup.connecting(this, step);
        Optional.ofNullable(will).ifPresent(network.cleanup::publishing);
    }

    String client() {
        return step.client();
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
        requireOffered(asked, Option.SESSION_EXPIRY, MqttPropertyType.SESSION_EXPIRY_INTERVAL, step.expirySeconds());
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
    void subscribe(Subscribe subscribe, IntConsumer granted) {
        requireOffered(subscribe.options(), Option.SHARE, MqttPropertyType.SHARED_SUBSCRIPTION_AVAILABLE, 1);
        requireOffered(
                subscribe.options(), Option.SUBSCRIPTION_ID, MqttPropertyType.SUBSCRIPTION_IDENTIFIER_AVAILABLE, 1);
        String request = "the filter " + packets.filter(subscribe);
        channel.request(id -> packets.subscribe(id, subscribe), MqttMessageType.SUBACK, (type, reason) -> {
            BrokerAnswers.requireAccepted(type, reason, request);
            granted.accept(reason);
        });
    }

    /** Does not wait for the UNSUBACK. */
    void unsubscribe(Unsubscribe unsubscribe) {
        String filter = packets.filter(unsubscribe);
        channel.unsubscribe(
                filter, (type, reason) -> BrokerAnswers.requireAccepted(type, reason, "the filter " + filter));
    }

    /** Sends a message as soon as the broker's window allows, and does not wait for its acknowledgement. */
    void publish(Message message, boolean resend) {
        int window = Math.min(MOST_IN_FLIGHT, declared(MqttPropertyType.RECEIVE_MAXIMUM, network.receiveMaximum));
        awaitAnswers(Math.max(0, window - 1));
        if (connack != null && aliasMaximum() == 0 && message.options().has(Option.TOPIC_ALIAS)) {
            throw BrokerAnswers.ruledOut(Option.TOPIC_ALIAS);
        }
        network.cleanup.publishing(message);
        MqttChannel.Publication publication = packets.publish(message, aliasMaximum());
        if (message.qos() == 0) {
            channel.send(publication.packet(0, false));
        } else {
            String request = "the topic " + network.real(message.topic());
            channel.publish(
                    publication,
                    message.qos(),
                    resend,
                    (type, reason) -> BrokerAnswers.requireAccepted(type, reason, request));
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
            awaitAnswer(channel.unanswered().iterator().next().answer());
        }
    }

    /** Until each message of QoS 2 has been received, so that the PUBRELs are gathered. */
    void awaitReceipts() {
        while (channel.unanswered().stream().anyMatch(exchange -> exchange.answer() == MqttMessageType.PUBREC)) {
            awaitAnswer(MqttMessageType.PUBREC);
        }
    }

    private void awaitAnswer(MqttMessageType oldest) {
        int before = channel.answers();
        require(() -> channel.answers() > before, oldest);
    }

    private void require(BooleanSupplier done, MqttMessageType answer) {
        network.require(done, BrokerAnswers.missing(step.client(), answer));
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

    /** Empty if the broker refuses the forbidden packet or closes the connection in time. */
    Optional<Fault> awaitRefusal(Offence offence) {
        network.await(() -> closed || refused || acceptance != null, network.timeouts.with(offence.rule()));
        String expected = "the broker closes the connection, or answers with an error";
        return network.await(() -> closed || refused, acceptance == null ? Duration.ZERO : network.timeouts.brief())
                ? Optional.empty()
                : Optional.of(
                        new Fault(offence.rule(), Fault.Certainty.LIKELY, expected, acceptance, offence.statement()));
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

    void disconnect() {
        disconnect(Options.NONE);
    }

    /** A broker should close the socket after DISCONNECT, which shows that it has read it. */
    void disconnect(Options options) {
        retire();
        if (!closed && connack != null) {
            flush();
            channel.send(StepPackets.disconnect(options));
            // An option counts only once the broker has read it, which a takeover could forestall.
            network.await(
                    () -> closed, options.values().isEmpty() ? network.timeouts.grace() : network.timeouts.brief());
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
        keepAlive = seconds == 0 ? null : new KeepAlive(seconds, network, this::ping);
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
        Fault fault = new Fault(Rule.CONNECTION, Fault.Certainty.LIKELY, client() + " stays connected", came);
        return keepAlive == null ? new PlayEnded(fault) : keepAlive.explain(fault);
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
