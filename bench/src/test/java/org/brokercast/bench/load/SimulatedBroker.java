package org.brokercast.bench.load;

import io.netty.handler.codec.mqtt.MqttConnectMessage;
import io.netty.handler.codec.mqtt.MqttConnectReturnCode;
import io.netty.handler.codec.mqtt.MqttFixedHeader;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPubReplyMessageVariableHeader;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttPublishVariableHeader;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.mqtt.Protocol;

/** A broker in virtual time. It keeps to MQTT but for its faults and a short queue, and tells the {@link Truth} what it does. */
final class SimulatedBroker implements VirtualLink.Peer {
    /** A connected subscriber's queue holds so many messages, and sends one each ms. */
    static final int QUEUE = 40;

    private static final int QUOTA_EXCEEDED = 0x97;

    private boolean down;

    private final VirtualTime time;
    private final Truth truth;
    private final SimulatedLoad load;
    private final SplittableRandom random;
    private final Map<Integer, Session> sessions = new TreeMap<>();
    private final Map<String, Truth.Message> retained = new TreeMap<>();
    private final List<Runnable> frozenWork = new ArrayList<>();
    private boolean frozen;
    private int turn;

    /** One copy on its way to a subscriber. */
    static final class Copy {
        Truth.Message message;
        Fault.Kind fault;
        int qos;
        boolean retained;
        boolean received;
        boolean read;
    }

    private final class Session {
        final Map<String, Integer> filters = new TreeMap<>();
        final Queue<Copy> queue = new ArrayDeque<>();
        final Map<Integer, Copy> unanswered = new LinkedHashMap<>();
        final Map<Integer, Truth.Message> unreleased = new HashMap<>();
        int client;
        VirtualLink link;
        boolean kept;
        boolean sending;
        int lastId;

        void offer(Copy copy) {
            if (link != null && queue.size() >= QUEUE) {
                truth.withheld(copy, client);
            } else if (link != null || copy.qos > 0) {
                queue.add(copy);
                sendNext();
            }
        }

        /** What it stored while the client was away goes at once, and takes no place in the queue. */
        void resume() {
            unanswered.forEach(this::transmit);
            while (!queue.isEmpty()) {
                send(queue.remove());
            }
        }

        void sendNext() {
            if (!sending && link != null && !queue.isEmpty()) {
                sending = true;
                send(queue.remove());
                later(1, () -> {
                    sending = false;
                    sendNext();
                });
            }
        }

        private void send(Copy copy) {
            if (copy.qos > 0) {
                unanswered.put(++lastId, copy);
            }
            transmit(lastId, copy);
        }

        private void transmit(int id, Copy copy) {
            if (copy.received) {
                link.send(Packets.reply(MqttMessageType.PUBREL, id), () -> {});
                return;
            }
            byte[] payload = copy.message.payload.clone();
            if (copy.fault == Fault.Kind.OVERWRITE_PAYLOAD || copy.fault == Fault.Kind.OVERWRITE_STAMP) {
                payload[copy.fault == Fault.Kind.OVERWRITE_STAMP ? random.nextInt(12) : payload.length - 1] ^= 1;
            }
            link.send(
                    Packets.publish(
                            new MqttPublishVariableHeader(
                                    copy.message.topic + (copy.fault == Fault.Kind.OTHER_TOPIC ? "x" : ""),
                                    id,
                                    copy.message.properties),
                            copy.fault == Fault.Kind.CUT_PAYLOAD ? Arrays.copyOf(payload, 12) : payload,
                            copy.qos,
                            copy.retained,
                            false),
                    () -> truth.read(copy, client));
        }
    }

    SimulatedBroker(VirtualTime time, Truth truth, SimulatedLoad load, long seed) {
        this.time = time;
        this.truth = truth;
        this.load = load;
        this.random = new SplittableRandom(seed);
    }

    boolean answers() {
        return !down && !frozen;
    }

    /** Sets off a fault that is an event. */
    void begin(Fault fault) {
        switch (fault.kind()) {
            case FREEZE -> {
                frozen = true;
                time.at(time.nowMs() + fault.forMs(), () -> {
                    frozen = false;
                    frozenWork.forEach(Runnable::run);
                    frozenWork.clear();
                });
            }
            case KILL -> {
                down = true;
                links().forEach(VirtualLink::breakDown);
                sessions.clear();
                retained.clear();
                time.at(time.nowMs() + fault.forMs(), () -> down = false);
            }
            case BREAK_LINK ->
                links().stream()
                        .filter(link -> random.nextDouble() < fault.share())
                        .forEach(VirtualLink::breakDown);
            case OWN_PAUSE -> time.pause(fault.forMs());
            default -> {}
        }
    }

    private List<VirtualLink> links() {
        return sessions.values().stream()
                .map(session -> session.link)
                .filter(Objects::nonNull)
                .toList();
    }

    private boolean hits(Fault.Kind kind) {
        return random.nextDouble() < load.shareOf(kind);
    }

    private void later(double ms, Runnable work) {
        time.at(time.nowMs() + ms, () -> now(work));
    }

    private void now(Runnable work) {
        if (frozen) {
            frozenWork.add(work);
        } else {
            work.run();
        }
    }

    @Override
    public boolean down() {
        return down;
    }

    @Override
    public void leaves(VirtualLink link, MqttMessage packet) {
        if (packet == null) {
            truth.closed(link);
        } else {
            truth.wrote(link, packet);
        }
    }

    @Override
    public void broke(VirtualLink link) {
        truth.broke(link.client);
    }

    @Override
    public void hear(VirtualLink link, MqttMessage packet) {
        now(() -> {
            Session session = sessions.get(link.client);
            if (packet instanceof MqttConnectMessage connect) {
                connect(link, connect);
            } else if (session != null && session.link == link) {
                handle(session, packet);
            }
        });
    }

    private void connect(VirtualLink link, MqttConnectMessage connect) {
        if (down) {
            link.hangUp();
            return;
        }
        if (hits(Fault.Kind.IGNORE_CONNECT)) {
            return;
        }
        if (hits(Fault.Kind.REFUSE_CONNECT)) {
            link.send(
                    MqttMessageBuilders.connAck()
                            .returnCode(MqttConnectReturnCode.CONNECTION_REFUSED_SERVER_UNAVAILABLE)
                            .build(),
                    () -> {});
            return;
        }
        Session old = sessions.get(link.client);
        boolean present = old != null && old.kept && !connect.variableHeader().isCleanSession();
        Session session = present ? old : new Session();
        session.client = link.client;
        session.link = link;
        session.kept = truth.keeps(link.client);
        sessions.put(link.client, session);
        MqttProperties properties = new MqttProperties();
        properties.add(new MqttProperties.IntegerProperty(
                MqttProperties.MqttPropertyType.RECEIVE_MAXIMUM.value(), load.receiveMaximum));
        link.send(
                MqttMessageBuilders.connAck()
                        .returnCode(MqttConnectReturnCode.CONNECTION_ACCEPTED)
                        .sessionPresent(present)
                        .properties(properties)
                        .build(),
                () -> truth.connected(link, present));
        session.resume();
    }

    private void handle(Session session, MqttMessage packet) {
        VirtualLink link = session.link;
        int id = packet == null ? 0 : Packets.idOf(packet);
        switch (packet == null
                ? MqttMessageType.DISCONNECT
                : packet.fixedHeader().messageType()) {
            case PUBLISH -> publish(session, (MqttPublishMessage) packet);
            case PUBREL -> {
                Truth.Message message = session.unreleased.remove(id);
                if (message != null) {
                    route(message);
                }
                answer(link, MqttMessageType.PUBCOMP, id, message == null ? 0x92 : 0);
            }
            case PUBACK, PUBCOMP -> session.unanswered.remove(id);
            case PUBREC -> {
                session.unanswered.get(id).received = true;
                link.send(Packets.reply(MqttMessageType.PUBREL, id), () -> {});
            }
            case SUBSCRIBE -> subscribe(session, (MqttSubscribeMessage) packet);
            case PINGREQ -> link.send(MqttMessage.PINGRESP, () -> {});
            default -> {
                session.link = null;
                session.queue.removeIf(copy -> copy.qos == 0);
                sessions.values().removeIf(each -> each == session && !each.kept);
            }
        }
    }

    private void answer(VirtualLink link, MqttMessageType type, int id, int reason) {
        link.send(
                new MqttMessage(
                        new MqttFixedHeader(type, false, MqttQoS.AT_MOST_ONCE, false, 0),
                        new MqttPubReplyMessageVariableHeader(id, (byte) reason, MqttProperties.NO_PROPERTIES)),
                () -> truth.answered(link, type, id, reason == QUOTA_EXCEEDED));
    }

    private void subscribe(Session session, MqttSubscribeMessage packet) {
        String filter = packet.payload().topicSubscriptions().get(0).topicFilter();
        MqttQoS qos = packet.payload().topicSubscriptions().get(0).qualityOfService();
        session.filters.put(filter, qos.value());
        session.link.send(
                MqttMessageBuilders.subAck()
                        .packetId(Packets.idOf(packet))
                        .addGrantedQos(qos)
                        .build(),
                () -> truth.subscribed(session.client));
        for (Truth.Message message : retained.values()) {
            if (!filter.startsWith("$share") && Truth.matches(filter, message.topic)) {
                Copy copy = copy(message, qos.value());
                copy.retained = true;
                if (hits(Fault.Kind.DROP_RETAINED)) {
                    truth.withheld(copy, session.client);
                } else {
                    session.offer(copy);
                }
            }
        }
    }

    private void publish(Session session, MqttPublishMessage packet) {
        Truth.Message message = truth.messageOf(packet);
        int id = packet.variableHeader().packetId();
        MqttMessageType answer = message.qos == 1 ? MqttMessageType.PUBACK : MqttMessageType.PUBREC;
        boolean answerable = message.qos > 0 && !packet.fixedHeader().isDup();
        if (answerable && load.protocol == Protocol.V5 && hits(Fault.Kind.REFUSE)) {
            answer(session.link, answer, id, QUOTA_EXCEEDED);
        } else if (!answerable || !hits(Fault.Kind.IGNORE)) {
            if (message.qos == 2) {
                session.unreleased.put(id, message);
            } else {
                route(message);
            }
            if (message.qos > 0 && !hits(Fault.Kind.NO_ANSWER)) {
                answer(session.link, answer, id, 0);
            }
        }
    }

    private void route(Truth.Message message) {
        message.routed = true;
        if (message.retain) {
            retained.put(message.topic, message);
        }
        List<Session> sharing = new ArrayList<>();
        for (Session session : List.copyOf(sessions.values())) {
            session.filters.forEach((filter, qos) -> {
                if (Truth.matches(filter, message.topic) && filter.startsWith("$share")) {
                    sharing.add(session);
                } else if (Truth.matches(filter, message.topic)) {
                    forward(session, copy(message, qos));
                }
            });
        }
        if (!sharing.isEmpty()) {
            Session member = sharing.get(turn++ % sharing.size());
            forward(member, copy(message, member.filters.values().iterator().next()));
        }
    }

    private static Copy copy(Truth.Message message, int granted) {
        Copy copy = new Copy();
        copy.message = message;
        copy.qos = Math.min(granted, message.qos);
        return copy;
    }

    private void forward(Session session, Copy copy) {
        copy.fault = Stream.of(Fault.Kind.values())
                .filter(kind -> kind.compareTo(Fault.Kind.LOWER_QOS) <= 0
                        && copy.message.topic.contains(load.faultyTopics)
                        && hits(kind))
                .findFirst()
                .orElse(null);
        if (copy.fault == null) {
            session.offer(copy);
            return;
        }
        if (copy.fault != Fault.Kind.DOUBLE && copy.fault != Fault.Kind.LOWER_QOS) {
            truth.withheld(copy, session.client);
        }
        switch (copy.fault) {
            case DROP -> {}
            case DOUBLE -> List.of(copy, copy(copy.message, copy.qos)).forEach(session::offer);
            case DELAY -> later(300, () -> session.offer(copy));
            case WITHHOLD -> later(SimulatedLoad.DEADLINE_MS + 100, () -> session.offer(copy));
            case OTHER_SUBSCRIBER ->
                sessions.values().stream()
                        .filter(other -> other.filters.keySet().stream()
                                .noneMatch(filter -> Truth.matches(filter, copy.message.topic)))
                        .findFirst()
                        .ifPresent(other -> other.offer(copy));
            case LOWER_QOS -> {
                copy.qos = 0;
                truth.withheld(copy, session.client);
                session.offer(copy);
            }
            default -> session.offer(copy);
        }
    }
}
