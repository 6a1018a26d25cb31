package org.brokercast.check.play;

import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.nio.charset.StandardCharsets;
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
import java.util.concurrent.atomic.AtomicInteger;
import org.brokercast.check.oracle.Arrival;
import org.brokercast.check.oracle.ClientTerms;
import org.brokercast.check.oracle.Oracle;
import org.brokercast.check.oracle.PlayEnded;
import org.brokercast.check.oracle.Timers;
import org.brokercast.check.packets.PacketLog;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Options;
import org.brokercast.check.scenario.ScenarioStep.Act;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.check.scenario.ScenarioStep.Subscribe;
import org.brokercast.check.scenario.TopicNames;
import org.brokercast.check.scenario.Transcript;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Offence;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;
import org.brokercast.engine.mqtt.Packets;
import org.jspecify.annotations.Nullable;

/** The clients of one play. They come and go, and tell the oracle what they hear. */
final class PlayClients implements ClientConnection.Inbox {
    /** The client id and the topic of a forbidden packet. No filter of a scenario matches that topic. */
    private static final String OFFENDER = "X";

    private static final String OFFENDING_TOPIC = TopicNames.ROOT + "x";

    private final PlayNetwork network;
    private final Oracle oracle;
    private final Oracle.Listener listener;
    private final Transcript transcript;
    private final Map<String, ClientConnection> connected = new TreeMap<>();
    private final Map<ClientConnection, ClientTerms> terms = new HashMap<>();
    private final Map<String, Timers.Timer> silences = new HashMap<>();

    /** For each client, the QoS 2 packets that it has acknowledged and the broker has not released. */
    private final Map<String, Map<Integer, Message>> unreleased = new HashMap<>();

    /** Messages may overtake the SUBACK or CONNACK that says how to judge them, so they wait for it here. */
    private @Nullable List<Runnable> held;

    /** The connection whose packets are being gathered for one write. */
    private @Nullable ClientConnection writing;

    /** For each client that has stopped acknowledging, what came since, by packet id. */
    private final Map<String, Map<Integer, Arrival>> stalled = new HashMap<>();

    PlayClients(PlayNetwork network, Oracle oracle, Oracle.Listener listener, Transcript transcript) {
        this.network = network;
        this.oracle = oracle;
        this.listener = listener;
        this.transcript = transcript;
    }

    ClientConnection get(String client) {
        return Objects.requireNonNull(connected.get(client));
    }

    Collection<ClientConnection> connected() {
        return connected.values().stream()
                .filter(connection -> !silences.containsKey(connection.client()))
                .toList();
    }

    private ClientTerms terms(ClientConnection connection) {
        return Objects.requireNonNull(terms.get(connection));
    }

    /** Opens a connection, and returns what waits for its CONNACK. In a burst, the CONNECT is {@code gathered} with what follows it. */
    Runnable connect(Connect step, @Nullable Message will, boolean gathered) {
        String client = step.client();
        ClientConnection old = connected.remove(client);
        if (old != null) {
            old.retire();
        }
        oracle.connecting(client, step.clean());
        ClientConnection connection = gathered
                ? new ClientConnection(network, step, will, this, true, null)
                : ClientConnection.connect(network, step, will, this);

        connected.put(client, connection);
        stalled.remove(client);
        terms.put(connection, new ClientTerms(step, network.prefixBytes(), listener));
        connection.awaitOpen();
        writing = gathered ? connection : null;
        return () -> {
            welcome(step, will, connection.welcome());
            if (old != null) {
                network.require(
                        old::isClosed,
                        Fault.missing(Rule.TAKEOVER, "the broker closes " + client + "'s first connection"));
            }
        };
    }

    private void welcome(Connect step, @Nullable Message will, MqttConnAckMessage connack) {
        String client = step.client();
        boolean present = connack.variableHeader().isSessionPresent();
        if (!present) {
            unreleased.remove(client);
        }
        transcript.hear(client + " gets CONNACK with session present " + (present ? 1 : 0));
        if (step.options().has(Option.NO_CLIENT_ID)) {
            takeAssignedId(client, connack);
        }
        int expiry = Packets.property(connack, MqttPropertyType.SESSION_EXPIRY_INTERVAL, step.expirySeconds());
        oracle.connected(step, expiry, will, present);
        Optional.ofNullable(silences.remove(client)).ifPresent(Timers.Timer::cancel);
    }

    private void takeAssignedId(String client, MqttConnAckMessage connack) {
        String id = Packets.text(connack, MqttPropertyType.ASSIGNED_CLIENT_IDENTIFIER)
                .orElse("");
        if (id.isEmpty() || !network.assign(client, id)) {
            String came = id.isEmpty() ? "CONNACK without one" : "the id of another client";
            throw new PlayEnded(Fault.proven(Rule.ASSIGNED_ID, client + " gets CONNACK with a new client id", came));
        }
        listener.saw(Seen.ASSIGNED_CLIENT_ID);
    }

    /** Sends a SUBSCRIBE, and returns what tells the oracle once it is answered. */
    Runnable subscribe(Subscribe step) {
        AtomicInteger granted = new AtomicInteger();
        get(step.client()).subscribe(step, granted::set);
        return () -> {
            transcript.hear(step.client() + " is granted QoS " + granted);
            oracle.subscribed(step, granted.get());
        };
    }

    /** Begins a client's burst. Where it begins a second one at once, that write also holds the PUBRELs of its first. */
    void gather(String client) {
        ClientConnection before = writing;
        flush();
        writing = silences.containsKey(client) ? null : connected.get(client);
        if (writing != null) {
            writing.gather();
            if (writing == before) {
                writing.awaitReceipts();
            }
        }
    }

    /** Sends what has been gathered. */
    void flush() {
        Optional.ofNullable(writing).ifPresent(ClientConnection::flush);
        writing = null;
    }

    void leave(Act step) {
        ClientConnection connection = Objects.requireNonNull(connected.remove(step.client()));
        oracle.leaving(step.client(), step.is(Deed.DROP), step.options());
        if (step.is(Deed.DROP)) {
            connection.drop();
        } else {
            connection.disconnect(step.options());
        }
    }

    void stall(String client) {
        stalled.putIfAbsent(client, new LinkedHashMap<>());
        oracle.stalled(client);
    }

    void catchUp(String client, boolean rejecting) {
        ClientConnection connection = get(client);
        Map<Integer, Arrival> unanswered = Objects.requireNonNull(stalled.remove(client));
        oracle.caughtUp(client, List.copyOf(unanswered.values()));
        unanswered.forEach((id, arrival) -> {
            if (rejecting) {
                connection.reject(arrival.qos(), id);
                terms(connection).completed(id);
            } else {
                acknowledge(connection, id, arrival);
            }
        });
    }

    /** The client's last packet is a ping. When the broker may close its connection, the model takes it for broken. */
    void fallSilent(String client) {
        ClientConnection connection = get(client);
        stall(client);
        connection.ping();
        Duration patience = connection.fallSilent();
        Runnable broken = () -> {
            connected.remove(client);
            connection.retire();
            oracle.leaving(client, true, Options.NONE);
        };
        Runnable closed = () -> {
            String expected = "the broker closes " + client + "'s connection after " + Timeouts.inSeconds(patience);
            network.require(connection::isClosed, Fault.missing(Rule.KEEP_ALIVE, expected));
            listener.saw(Seen.SILENT_CONNECTION_CLOSED);
        };
        silences.put(client, oracle.timers().start(patience, null, broken, closed));
        connection.awaitPong();
    }

    /** However the broker refuses the packet, the connection then breaks. */
    void offend(String client, Offence offence) {
        Offence.Opening opening = offence.opening().orElse(null);
        ClientConnection connection;
        if (opening != null) {
            Message will = opening.willEnding() == null
                    ? null
                    : new Message(0, 0, OFFENDING_TOPIC + opening.willEnding(), 0, false, 0, true);
            connection = new ClientConnection(network, Connect.fresh(OFFENDER), will, this, false, opening.spoil());
        } else {
            connection = Objects.requireNonNull(connected.remove(client));
            oracle.leaving(client, true, Options.NONE);
            connection.offend(
                    offence.toBytes(network.protocol, network.real(OFFENDING_TOPIC), connection.aliasMaximum()));
        }
        hold();
        Optional<Fault> fault = connection.awaitRefusal(offence);
        // A broker may leave a connection that it has not accepted to its time limit for a CONNECT.
        if (fault.isPresent() && (opening == null || fault.get().came() != null)) {
            throw new PlayEnded(fault.get());
        }
        connection.drop();
        listener.saw(offence);
        release();
    }

    /** Ends all connections for a restart of the broker. */
    void restart(Runnable restart) {
        connected.values().forEach(ClientConnection::retire);
        oracle.stopping();
        network.log.add("", PacketLog.Event.RESTART);
        restart.run();
        connected.values().forEach(ClientConnection::drop);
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
    public void message(ClientConnection connection, MqttPublishMessage packet) {
        if (held != null) {
            held.add(() -> message(connection, packet));
        } else if (!connection.isRetired()) {
            receive(connection, packet);
        }
    }

    private void receive(ClientConnection connection, MqttPublishMessage packet) {
        String client = connection.client();
        MqttFixedHeader header = packet.fixedHeader();
        int id = packet.variableHeader().packetId();
        String topic = network.written(terms(connection).admit(packet));
        byte[] payload = ByteBufUtil.getBytes(packet.payload());
        Message message = transcript.identify(topic, payload).orElseThrow(() -> altered(client, topic, payload));
        MqttProperties properties = packet.variableHeader().properties();
        Arrival arrival =
                new Arrival(message, header.qosLevel().value(), header.isRetain(), header.isDup(), properties);
        transcript.hear(client + " gets " + arrival);
        boolean repeated =
                arrival.qos() == 2 && message.equals(unreleased(client).get(id));
        if (!repeated) {
            oracle.arrived(client, arrival);
        }
        Map<Integer, Arrival> unanswered = stalled.get(client);
        if (unanswered == null || repeated) {
            acknowledge(connection, id, arrival);
        } else if (arrival.qos() > 0) {
            unanswered.put(id, arrival);
        }
    }

    private static PlayEnded altered(String client, String topic, byte[] payload) {
        int shown = Math.min(payload.length, Message.USUAL_BYTES);
        String start = new String(payload, 0, shown, StandardCharsets.ISO_8859_1).replaceAll("[^ -~]", "?");
        String came =
                payload.length + " bytes on " + TopicNames.quote(topic) + ", beginning with " + TopicNames.quote(start);
        return new PlayEnded(Fault.proven(Rule.PAYLOAD, client + " gets only messages as they were published", came));
    }

    private void acknowledge(ClientConnection connection, int id, Arrival arrival) {
        if (arrival.qos() == 2) {
            unreleased(connection.client()).put(id, arrival.message());
        } else if (arrival.qos() == 1) {
            terms(connection).completed(id);
        }
        connection.acknowledge(arrival.qos(), id);
    }

    private Map<Integer, Message> unreleased(String client) {
        return unreleased.computeIfAbsent(client, key -> new HashMap<>());
    }

    @Override
    public void released(ClientConnection connection, int packetId) {
        if (terms.containsKey(connection)) {
            if (unreleased(connection.client()).remove(packetId) == null) {
                terms(connection).stopCounting();
            }
            terms(connection).completed(packetId);
        }
    }
}
