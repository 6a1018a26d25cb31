package org.brokercast.check;

import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.brokercast.check.ScenarioStep.Deed;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** The clients of one play. They come and go, and tell the oracle what they hear. */
final class ScenarioClients implements ScenarioClient.Inbox {
    /** The client id and the topic of a forbidden packet. No filter of a scenario matches that topic. */
    private static final String OFFENDER = "X";

    private static final String OFFENDING_TOPIC = "bc/" + Names.RUN + "x";

    /** Every connection so far. */
    final List<ScenarioClient> opened = new ArrayList<>();

    private final ScenarioConnections connections;
    private final Oracle oracle;
    private final Oracle.Listener listener;
    private final Transcript transcript;
    private final Map<String, ScenarioClient> connected = new TreeMap<>();
    private final Map<ScenarioClient, Receiver> receivers = new HashMap<>();
    private final Map<String, Timers.Timer> silences = new HashMap<>();

    /** For each client, the QoS 2 packets that it has acknowledged and the broker has not released. */
    private final Map<String, Map<Integer, Message>> unreleased = new HashMap<>();

    /** Messages may overtake the SUBACK or CONNACK that says how to judge them, so they wait for it here. */
    private @Nullable List<Runnable> held;

    /** How one connection takes its messages. */
    private static final class Receiver {
        final String client;
        final ClientTerms terms;

        /** By packet id, what came since it stopped acknowledging. It is null while it acknowledges. */
        @Nullable
        Map<Integer, Arrival> unanswered;

        Receiver(String client, ClientTerms terms) {
            this.client = client;
            this.terms = terms;
        }
    }

    ScenarioClients(ScenarioConnections connections, Oracle oracle, Oracle.Listener listener, Transcript transcript) {
        this.connections = connections;
        this.oracle = oracle;
        this.listener = listener;
        this.transcript = transcript;
    }

    Optional<ScenarioClient> find(String client) {
        return Optional.ofNullable(connected.get(client));
    }

    ScenarioClient get(String client) {
        return find(client).orElseThrow();
    }

    Collection<ScenarioClient> connected() {
        return connected.values().stream()
                .filter(connection -> !silences.containsKey(receiver(connection).client))
                .toList();
    }

    private Receiver receiver(ScenarioClient connection) {
        return Objects.requireNonNull(receivers.get(connection));
    }

    /** Opens a connection, and returns what waits for its CONNACK. In a burst, the CONNECT is {@code gathered} with what follows it. */
    Runnable connect(ScenarioStep.Connect step, @Nullable Message will, boolean gathered) {
        String client = step.client();
        ScenarioClient old = connected.remove(client);
        if (old != null) {
            old.retire();
        }
        oracle.connecting(client, step.clean());
        ScenarioClient connection = gathered
                ? new ScenarioClient(connections, step, will, this, true, null)
                : ScenarioClient.connect(connections, step, will, this);
        opened.add(connection);
        connected.put(client, connection);
        receivers.put(connection, new Receiver(client, new ClientTerms(step, connections.prefixBytes(), listener)));
        connection.awaitOpen();
        return () -> {
            welcome(step, will, connection.welcome());
            if (old != null) {
                connections.require(
                        old::isClosed, Rule.TAKEOVER, "the broker closes " + client + "'s first connection");
            }
        };
    }

    private void welcome(ScenarioStep.Connect step, @Nullable Message will, MqttConnAckMessage connack) {
        String client = step.client();
        boolean present = connack.variableHeader().isSessionPresent();
        if (!present) {
            unreleased.remove(client);
        }
        transcript.hear(client + " gets CONNACK with session present " + (present ? 1 : 0));
        if (step.options().has(Option.NO_CLIENT_ID)) {
            takeAssignedId(client, connack);
        }
        oracle.connected(
                step,
                Packets.property(connack, MqttPropertyType.SESSION_EXPIRY_INTERVAL, step.expirySeconds()),
                will,
                present);
        Optional.ofNullable(silences.remove(client)).ifPresent(Timers.Timer::cancel);
    }

    private void takeAssignedId(String client, MqttConnAckMessage connack) {
        String id =
                connack.variableHeader().properties().getProperty(MqttPropertyType.ASSIGNED_CLIENT_IDENTIFIER.value())
                                instanceof MqttProperties.StringProperty assigned
                        ? assigned.value()
                        : "";
        if (id.isEmpty() || !connections.assign(client, id)) {
            throw new PlayEnded(new Fault(
                    Rule.ASSIGNED_ID,
                    Fault.Certainty.PROVEN,
                    client + " gets CONNACK with a new client id",
                    id.isEmpty() ? "CONNACK without one" : "the id of another client"));
        }
        listener.saw(PropertyRules.Seen.ASSIGNED_CLIENT_ID);
    }

    void leave(ScenarioStep.Act step) {
        ScenarioClient connection = Objects.requireNonNull(connected.remove(step.client()));
        oracle.leaving(step.client(), step.is(Deed.DROP), step.options());
        if (step.is(Deed.DROP)) {
            connection.drop();
        } else {
            // An option counts only once the broker has read it, which a takeover could forestall.
            connection.disconnect(
                    step.options(),
                    step.options().values().isEmpty() ? connections.timeouts.grace() : connections.timeouts.brief());
        }
    }

    void stall(String client) {
        Receiver receiver = receiver(get(client));
        receiver.unanswered = Objects.requireNonNullElseGet(receiver.unanswered, LinkedHashMap::new);
        oracle.stalled(client);
    }

    void catchUp(String client, boolean rejecting) {
        ScenarioClient connection = get(client);
        Receiver receiver = receiver(connection);
        Map<Integer, Arrival> unanswered = Objects.requireNonNull(receiver.unanswered);
        receiver.unanswered = null;
        oracle.caughtUp(client, List.copyOf(unanswered.values()));
        unanswered.forEach((id, arrival) -> {
            if (rejecting) {
                connection.reject(arrival.qos(), id);
                receiver.terms.completed(id);
            } else {
                acknowledge(connection, id, arrival);
            }
        });
    }

    /** The client's last packet is a ping. When the broker may close its connection, the model takes it for broken. */
    void fallSilent(String client) {
        ScenarioClient connection = get(client);
        stall(client);
        connection.ping();
        Duration patience = connection.fallSilent();
        silences.put(
                client,
                oracle.timers.start(
                        patience,
                        null,
                        () -> {
                            connected.remove(client);
                            connection.retire();
                            oracle.leaving(client, true, Options.NONE);
                        },
                        () -> {
                            connections.require(
                                    connection::isClosed,
                                    Rule.KEEP_ALIVE,
                                    "the broker closes " + client + "'s connection after "
                                            + Units.plain(Units.toMs(patience) / 1000) + " s");
                            listener.saw(KeepAliveRules.Seen.SILENT_CONNECTION_CLOSED);
                        }));
        connection.awaitPong();
    }

    /** However the broker refuses the packet, the connection then breaks. */
    void offend(String client, Offence offence) {
        Offence.Form form = offence.form;
        ScenarioClient connection;
        if (offence.opensConnection()) {
            Message will = form.willEnding() == null
                    ? null
                    : new Message(0, 0, OFFENDING_TOPIC + form.willEnding(), 0, false, 0, true);
            connection = new ScenarioClient(
                    connections,
                    new ScenarioStep.Connect(OFFENDER, true, false, null),
                    will,
                    this,
                    false,
                    form.spoil());
            opened.add(connection);
        } else {
            connection = Objects.requireNonNull(connected.remove(client));
            oracle.leaving(client, true, Options.NONE);
            connection.offend(form.packet()
                    .apply(new RawPackets(
                            connections.protocol, connections.real(OFFENDING_TOPIC), connection.aliasMaximum())));
        }
        hold();
        // A broker may leave a connection that it has not accepted to its time limit for a CONNECT.
        connection
                .awaitRefusal(offence.rule())
                .filter(came -> !offence.opensConnection() || !came.equals("nothing"))
                .ifPresent(came -> {
                    throw new PlayEnded(new Fault(
                            offence.rule(),
                            Fault.Certainty.LIKELY,
                            "the broker closes the connection, or answers with an error",
                            came,
                            offence.statement()));
                });
        connection.drop();
        listener.saw(offence);
        release();
    }

    /** Ends all connections for a restart of the broker. */
    void restart(Runnable restart) {
        connected.values().forEach(ScenarioClient::retire);
        oracle.stopping();
        connections.log.add("", PacketLog.Event.RESTART);
        restart.run();
        connected.values().forEach(ScenarioClient::drop);
        connected.clear();
    }

    /** Until {@link #release}, messages are neither judged nor acknowledged. */
    void hold() {
        held = new ArrayList<>();
    }

    void release() {
        List<Runnable> early = Objects.requireNonNull(held);
        held = null;
        early.forEach(Runnable::run);
    }

    @Override
    public void message(ScenarioClient connection, MqttPublishMessage packet) {
        if (held != null) {
            held.add(() -> message(connection, packet));
        } else if (!connection.isRetired()) {
            receive(connection, receiver(connection), packet);
        }
    }

    private void receive(ScenarioClient connection, Receiver receiver, MqttPublishMessage packet) {
        MqttFixedHeader header = packet.fixedHeader();
        int id = packet.variableHeader().packetId();
        String topic = connections.written(receiver.terms.admit(packet));
        Message message = transcript.identify(receiver.client, topic, ByteBufUtil.getBytes(packet.payload()));
        Arrival arrival = new Arrival(
                message,
                header.qosLevel().value(),
                header.isRetain(),
                header.isDup(),
                packet.variableHeader().properties());
        transcript.hear(receiver.client + " gets " + arrival);
        boolean repeated =
                arrival.qos() == 2 && message.equals(unreleased(receiver.client).get(id));
        if (!repeated) {
            oracle.arrived(receiver.client, arrival);
        }
        if (receiver.unanswered == null || repeated) {
            acknowledge(connection, id, arrival);
        } else if (arrival.qos() > 0) {
            receiver.unanswered.put(id, arrival);
        }
    }

    private void acknowledge(ScenarioClient connection, int id, Arrival arrival) {
        Receiver receiver = receiver(connection);
        if (arrival.qos() == 2) {
            unreleased(receiver.client).put(id, arrival.message());
        } else if (arrival.qos() == 1) {
            receiver.terms.completed(id);
        }
        connection.acknowledge(arrival.qos(), id);
    }

    private Map<Integer, Message> unreleased(String client) {
        return unreleased.computeIfAbsent(client, key -> new HashMap<>());
    }

    @Override
    public void released(ScenarioClient connection, int packetId) {
        Receiver receiver = receivers.get(connection);
        if (receiver != null) {
            if (unreleased(receiver.client).remove(packetId) == null) {
                receiver.terms.stopCounting();
            }
            receiver.terms.completed(packetId);
        }
    }
}
