package org.brokercast.bench.check;

import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.brokercast.bench.client.Packets;
import org.brokercast.model.Countdown;
import org.jspecify.annotations.Nullable;

/**
 * Plays one scenario on a broker, and tells the oracle what happens. A step is over when it is answered, all that it made
 * due has come, and every connection has answered a ping.
 */
final class Player implements Oracle.Listener {
    private final Scenario scenario;
    private final ScenarioConnections connections;
    private final Set<Rule> tolerated;
    private final BrokerPace pace;
    private final Oracle oracle;
    private final Transcript transcript;
    private final List<List<Message>> messages;
    private final Map<Situation, Long> seen = new HashMap<>();
    private final Map<String, ScenarioClient> connected = new TreeMap<>();
    private final List<ScenarioClient> opened = new ArrayList<>();
    private final Set<String> stalled = new HashSet<>();

    /** For each client, the QoS 2 packets that it has acknowledged and the broker has not released. */
    private final Map<String, Map<Integer, Message>> unreleased = new HashMap<>();

    /** Retained messages may overtake the SUBACK that says which QoS they must have, so they wait for it here. */
    private @Nullable List<Runnable> held;

    private int at;

    /** A breach of a {@code tolerated} rule does not end the play, unless it derails it. */
    Player(Scenario scenario, ScenarioConnections connections, Set<Rule> tolerated, BrokerPace pace) {
        this.scenario = scenario;
        this.connections = connections;
        this.tolerated = tolerated;
        this.pace = pace;
        this.oracle = new Oracle(scenario.protocol(), this);
        this.transcript = new Transcript(scenario);
        this.messages = Message.of(scenario);
    }

    /** Leaves nothing behind on a broker that still answers. */
    PlayResult play() {
        List<ScenarioStep> steps = scenario.steps();
        try {
            for (int i = 0; i < steps.size(); i++) {
                at = i;
                Countdown time = new Countdown(Duration.ZERO);
                perform(steps.get(i));
                pingAll();
                pace.stepTook(time.spent());
                settle(connections.timeouts.careful() || i == steps.size() - 1);
            }
            return new PlayResult(scenario, transcript, null, null, seen, connections.timeouts);
        } catch (PlayEnded first) {
            PlayEnded end = causeOf(first);
            return new PlayResult(
                    scenario.with(steps.subList(0, at + 1)),
                    transcript,
                    end.fault(),
                    end.fault() == null ? end.getMessage() : null,
                    seen,
                    connections.timeouts);
        } finally {
            Cleanup.clean(connections, opened, steps.subList(0, Math.min(steps.size(), at + 1)));
        }
    }

    /** A will is right where the broker has closed its connection, and news of that may come after the will itself. */
    private PlayEnded causeOf(PlayEnded end) {
        Fault fault = end.fault();
        if (fault == null || fault.rule() != Rule.WILL) {
            return end;
        }
        held = new ArrayList<>();
        try {
            pingAll();
            return end;
        } catch (PlayEnded closed) {
            return closed;
        }
    }

    private void perform(ScenarioStep step) {
        String client = step.client();
        if (step instanceof ScenarioStep.Connect connect) {
            connect(connect);
            return;
        }
        ScenarioClient connection = Objects.requireNonNull(connected.get(client));
        if (step instanceof ScenarioStep.Subscribe subscribe) {
            List<Runnable> early = new ArrayList<>();
            held = early;
            int granted = connection.subscribe(subscribe.filter(), subscribe.qos());
            held = null;
            transcript.hear(at, client + " is granted QoS " + granted);
            oracle.subscribed(client, subscribe.filter(), subscribe.qos(), granted);
            early.forEach(Runnable::run);
        } else if (step instanceof ScenarioStep.Unsubscribe unsubscribe) {
            connection.unsubscribe(unsubscribe.filter());
            oracle.unsubscribed(client, unsubscribe.filter());
        } else if (step instanceof ScenarioStep.Publish publish) {
            messages.get(at).forEach(oracle::publishing);
            messages.get(at).forEach(message -> connection.publish(message, publish.resend()));
            connection.awaitAnswers(0);
        } else {
            act(client, connection, ((ScenarioStep.Act) step).deed());
        }
    }

    private void connect(ScenarioStep.Connect step) {
        String client = step.client();
        ScenarioClient old = connected.remove(client);
        if (old != null) {
            old.retire();
        }
        oracle.connecting(client);
        stalled.remove(client);
        Message will = messages.get(at).stream().findFirst().orElse(null);
        ScenarioClient connection = ScenarioClient.connect(connections, step, will, packet -> receive(client, packet));
        opened.add(connection);
        connected.put(client, connection);
        MqttConnAckMessage connack = connection.welcome();
        boolean present = connack.variableHeader().isSessionPresent();
        if (!present || !unreleased.containsKey(client)) {
            unreleased.put(client, new HashMap<>());
        }
        Map<Integer, Message> ids = unreleased.getOrDefault(client, Map.of());
        connection.released = ids::remove;
        transcript.hear(at, client + " gets CONNACK with session present " + (present ? 1 : 0));
        int expiry = Packets.property(
                connack,
                MqttProperties.MqttPropertyType.SESSION_EXPIRY_INTERVAL,
                step.keep() ? ScenarioClient.EXPIRY_SECONDS : 0);
        oracle.connected(client, step.clean(), expiry > 0, will, present);
        if (old != null) {
            connections.require(old::isClosed, Rule.TAKEOVER, "the broker closes " + client + "'s first connection");
        }
    }

    private void act(String client, ScenarioClient connection, ScenarioStep.Deed deed) {
        if (deed == ScenarioStep.Deed.STALL) {
            stalled.add(client);
            oracle.stalled(client);
            return;
        }
        connected.remove(client);
        oracle.leaving(client, deed == ScenarioStep.Deed.DROP);
        if (deed == ScenarioStep.Deed.DROP) {
            connection.drop();
        } else {
            connection.disconnect(connections.timeouts.grace());
        }
    }

    private void pingAll() {
        connected.values().forEach(ScenarioClient::ping);
        connected.values().forEach(ScenarioClient::awaitPong);
    }

    private void settle(boolean linger) {
        for (Optional<Fault> owed = oracle.owed(); owed.isPresent(); owed = oracle.owed()) {
            Optional<Fault> first = owed;
            if (!connections.await(
                    () -> !oracle.owed().equals(first),
                    connections.timeouts.with(first.get().rule()))) {
                fault(first.get());
                oracle.waive();
            }
        }
        connections.await(() -> !linger && !oracle.hopes(), connections.timeouts.grace());
        oracle.stopHoping();
        // The broker has now read the acknowledgements too.
        pingAll();
    }

    private void receive(String client, MqttPublishMessage packet) {
        if (held != null) {
            held.add(() -> receive(client, packet));
            return;
        }
        MqttFixedHeader header = packet.fixedHeader();
        int id = packet.variableHeader().packetId();
        Arrival arrival =
                new Arrival(identify(client, packet), header.qosLevel().value(), header.isRetain(), header.isDup());
        transcript.hear(at, client + " gets " + arrival);
        Map<Integer, Message> ids = unreleased.getOrDefault(client, Map.of());
        if (arrival.qos() < 2 || !arrival.message().equals(ids.get(id))) {
            oracle.arrived(client, arrival);
        }
        if (!stalled.contains(client)) {
            if (arrival.qos() == 2) {
                ids.put(id, arrival.message());
            }
            Objects.requireNonNull(connected.get(client)).acknowledge(arrival.qos(), id);
        }
    }

    private Message identify(String client, MqttPublishMessage packet) {
        String topic = connections.written(packet.variableHeader().topicName());
        byte[] payload = ByteBufUtil.getBytes(packet.payload());
        for (List<Message> ofStep : messages.subList(0, at + 1)) {
            for (Message message : ofStep) {
                if (message.bytes() == payload.length
                        && message.topic().equals(topic)
                        && Arrays.equals(message.payload(), payload)) {
                    return message;
                }
            }
        }
        int shown = Math.min(payload.length, ScenarioStep.Publish.USUAL_BYTES);
        String start = new String(payload, 0, shown, StandardCharsets.ISO_8859_1).replaceAll("[^ -~]", "?");
        String came = payload.length + " bytes on " + Names.quote(topic) + ", beginning with " + Names.quote(start);
        String expected = client + " gets only messages as they were published";
        throw new PlayEnded(new Fault(Rule.PAYLOAD, Fault.Certainty.PROVEN, expected, came));
    }

    @Override
    public void fault(Fault fault) {
        if (!tolerated.contains(fault.rule()) || fault.rule().derails()) {
            throw new PlayEnded(fault);
        }
    }

    @Override
    public void saw(Situation situation) {
        seen.merge(situation, 1L, Long::sum);
    }
}
