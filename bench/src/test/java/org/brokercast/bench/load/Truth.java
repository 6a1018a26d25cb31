package org.brokercast.bench.load;

import io.netty.buffer.ByteBufUtil;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import io.netty.handler.codec.mqtt.MqttSubscribeMessage;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.engine.drive.SharedState;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.publish.PublishProperty;
import org.brokercast.engine.publish.Stamps;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.Roster;

/** What really happened in a simulated load, from every packet on every link and from the broker's own confession. */
final class Truth {
    long duplicated;
    long outOfOrder;
    long damaged;
    long misdelivered;
    long downgraded;
    long connectionsLost;
    long retainedWithheld;
    long retainedRead;
    boolean subscriberLeft;

    /** What our clients did against the standard. */
    final List<String> breaches = new ArrayList<>();

    /** From each connect's first try until its CONNACK. */
    final List<Double> connectMs = new ArrayList<>();

    private final VirtualTime time;
    private final SimulatedLoad load;
    private final Roster roster;
    private final Map<ByteBuffer, Message> messages = new LinkedHashMap<>();
    private final Map<List<Object>, Integer> highest = new HashMap<>();
    private final List<Client> clients;

    /** One publish. */
    static final class Message {
        final Map<Integer, Double> latencyByInbox = new HashMap<>();

        /** The inboxes whose members all listened when it was written. */
        final Set<Integer> listening = new HashSet<>();

        /** The inboxes for which the broker dropped, damaged or held it. */
        final Set<Integer> withheld = new HashSet<>();

        byte[] payload;
        String topic;
        MqttProperties properties;
        int qos;
        boolean retain;
        boolean counts;
        int sender;
        int rank;
        double plannedMs;
        double writtenMs;
        double acknowledgedMs = Double.NaN;
        boolean refused;
        boolean routed;

        /** A generated profile has its streams' names in their topics. */
        String stream() {
            return Stream.of("beat", "ask", "answer")
                    .filter(name -> topic.contains("/" + name + "/"))
                    .findAny()
                    .orElse("out");
        }

        /** Empty before MQTT 5. */
        ByteBuffer correlation() {
            MqttProperties.MqttProperty<?> data = properties.getProperty(PublishProperty.CORRELATION);
            return ByteBuffer.wrap(data == null ? new byte[0] : (byte[]) data.value());
        }

        boolean accepted() {
            return qos == 0 || !Double.isNaN(acknowledgedMs);
        }
    }

    /** A message that an inbox has a filter for. */
    record Offer(Message message, int inbox) {
        boolean arrived() {
            return message.latencyByInbox.containsKey(inbox);
        }

        double latencyMs() {
            return message.latencyByInbox.getOrDefault(inbox, Double.POSITIVE_INFINITY);
        }
    }

    private static final class Client {
        final Map<Integer, Message> unanswered = new LinkedHashMap<>();
        final Set<Integer> inWindow = new HashSet<>();
        final List<Double> closedMs = new ArrayList<>();
        String filter;
        boolean subscribed;
        boolean listening;
        boolean connected;
        double firstTryMs = Double.NaN;
    }

    Truth(VirtualTime time, SimulatedLoad load, Roster roster) {
        this.time = time;
        this.load = load;
        this.roster = roster;
        this.clients = Stream.generate(Client::new).limit(roster.clients()).toList();
    }

    static boolean matches(String filter, String topic) {
        String plain = filter.replace("$share/g/", "");
        return plain.endsWith("#") ? topic.startsWith(plain.substring(0, plain.length() - 1)) : plain.equals(topic);
    }

    boolean keeps(int client) {
        return roster.group(client).setup().connection().session() == ConnectionHabits.SessionKind.KEPT;
    }

    private int inboxOf(int client) {
        return roster.group(client).sharedAs().isEmpty() ? client : client - roster.rank(client);
    }

    private boolean open() {
        return load.shared.round != SharedState.CLOSED;
    }

    void dialled(int client) {
        Client own = clients.get(client);
        own.firstTryMs = Double.isNaN(own.firstTryMs) ? time.nowMs() : own.firstTryMs;
    }

    void connected(VirtualLink link, boolean sessionPresent) {
        Client client = clients.get(link.client);
        connectMs.add(time.nowMs() - client.firstTryMs);
        client.firstTryMs = Double.NaN;
        client.connected = roster.group(link.client).filters().isEmpty();
        if (!sessionPresent) {
            client.unanswered.clear();
            client.subscribed = false;
        } else if (client.subscribed) {
            subscribed(link.client);
        }
    }

    void subscribed(int client) {
        clients.get(client).subscribed = true;
        clients.get(client).listening = true;
        clients.get(client).connected = true;
    }

    void broke(int client) {
        connectionsLost += open() && clients.get(client).connected ? 1 : 0;
    }

    void closed(VirtualLink link) {
        Client client = clients.get(link.client);
        subscriberLeft |= client.listening && open();
        client.listening = false;
        client.connected = false;
        client.inWindow.clear();
        client.closedMs.add(time.nowMs());
    }

    /** The load is about to drop subscribers, so nothing is surely due to any until it has subscribed again. */
    void dropping(IntPredicate hit) {
        IntStream.range(0, clients.size()).filter(hit).forEach(client -> {
            subscriberLeft |= clients.get(client).listening;
            clients.get(client).listening = false;
        });
    }

    void wrote(VirtualLink link, MqttMessage packet) {
        Client client = clients.get(link.client);
        if (packet instanceof MqttSubscribeMessage subscribe) {
            client.filter = subscribe.payload().topicSubscriptions().get(0).topicFilter();
        } else if (packet instanceof MqttPublishMessage publish) {
            boolean again = messageOf(publish) != null;
            Message message = again ? messageOf(publish) : enter(link.client, publish);
            int id = publish.variableHeader().packetId();
            breach(again != publish.fixedHeader().isDup(), "DUP does not say whether it was sent before");
            if (message.qos > 0) {
                client.inWindow.add(id);
                client.unanswered.put(id, message);
                breach(
                        load.protocol == Protocol.V5 && client.inWindow.size() > load.receiveMaximum,
                        "the window is exceeded");
                breach(
                        !again && !client.inWindow.containsAll(client.unanswered.keySet()),
                        "a new message goes before an old one is sent again");
            }
        } else if (packet.fixedHeader().messageType() == MqttMessageType.PUBREL) {
            client.inWindow.add(Packets.idOf(packet));
        }
    }

    private void breach(boolean broken, String what) {
        if (broken) {
            breaches.add(what);
        }
    }

    Message messageOf(MqttPublishMessage packet) {
        return messages.get(ByteBuffer.wrap(ByteBufUtil.getBytes(packet.payload())));
    }

    private Message enter(int sender, MqttPublishMessage packet) {
        Message message = new Message();
        message.payload = ByteBufUtil.getBytes(packet.payload());
        message.topic = packet.variableHeader().topicName();
        message.qos = packet.fixedHeader().qosLevel().value();
        message.retain = packet.fixedHeader().isRetain();
        message.properties = packet.variableHeader().properties();
        message.sender = sender;
        message.rank = messages.size();
        message.writtenMs = time.nowMs();
        load.stamps.read(packet.payload(), 0, message.payload.length);
        // An answer, or what a buffer kept, belongs to the round in which it became due.
        message.counts = new Stamps((int) load.seed, load.shared.lanes.count())
                                .laneAndRound(load.stamps.high(), load.stamps.low())
                        % Stamps.ROUNDS
                == 1;
        message.plannedMs = load.stamps.low() / 1000.0;
        IntStream.range(0, clients.size()).map(this::inboxOf).forEach(message.listening::add);
        IntStream.range(0, clients.size())
                .filter(client -> !clients.get(client).listening)
                .forEach(client -> message.listening.remove(inboxOf(client)));
        messages.put(ByteBuffer.wrap(message.payload), message);
        return message;
    }

    void answered(VirtualLink link, MqttMessageType type, int id, boolean refusal) {
        Client client = clients.get(link.client);
        if (open() && (refusal || type != MqttMessageType.PUBREC)) {
            client.inWindow.remove(id);
            Message message = client.unanswered.remove(id);
            message.refused = refusal;
            message.acknowledgedMs = refusal ? Double.NaN : time.nowMs();
        }
    }

    void withheld(SimulatedBroker.Copy copy, int client) {
        if (copy.retained) {
            retainedWithheld++;
        } else {
            copy.message.withheld.add(inboxOf(client));
        }
    }

    void read(SimulatedBroker.Copy copy, int client) {
        Message message = copy.message;
        boolean repeatedByProtocol = copy.read && copy.qos == 2;
        copy.read = true;
        if (!open() || repeatedByProtocol) {
            return;
        }
        if (copy.retained) {
            retainedRead++;
        } else if (copy.fault != null && copy.fault.name().matches(".*_(PAYLOAD|STAMP)")) {
            damaged += message.counts ? 1 : 0;
        } else if (copy.fault == Fault.Kind.OTHER_TOPIC || copy.fault == Fault.Kind.OTHER_SUBSCRIBER) {
            misdelivered += message.counts ? 1 : 0;
        } else if (message.counts) {
            arrive(copy, client);
        }
    }

    private void arrive(SimulatedBroker.Copy copy, int client) {
        Message message = copy.message;
        int inbox = inboxOf(client);
        if (message.latencyByInbox.putIfAbsent(inbox, time.nowMs() - message.plannedMs) != null) {
            duplicated++;
            return;
        }
        downgraded += copy.qos < Math.min(message.qos, roster.group(client).qos()) ? 1 : 0;
        boolean overtaken =
                highest.merge(List.of(inbox, message.sender, message.topic), message.rank, Math::max) > message.rank;
        outOfOrder += overtaken && roster.group(client).sharedAs().isEmpty() ? 1 : 0;
    }

    /** Whether the inbox kept its connections until 2 ms after the broker had accepted the message. If not, the two raced. */
    boolean listenedUntilAccepted(Offer offer) {
        Message message = offer.message;
        return IntStream.range(0, clients.size())
                .filter(client -> inboxOf(client) == offer.inbox)
                .allMatch(client -> clients.get(client).closedMs.stream()
                        .noneMatch(ms -> ms >= message.writtenMs
                                && ms < (message.qos == 0 ? message.writtenMs : message.acknowledgedMs) + 2));
    }

    /** Whether the broker surely owed a message, and is known to have dropped or held it. */
    boolean owedAndWithheld(Offer offer) {
        Message message = offer.message;
        return message.accepted()
                && !offer.arrived()
                && message.listening.contains(offer.inbox)
                && message.withheld.contains(offer.inbox)
                && listenedUntilAccepted(offer);
    }

    /** The publishes of the stretch that counts. */
    List<Message> sent() {
        return messages.values().stream().filter(message -> message.counts).toList();
    }

    List<Offer> offers() {
        return sent().stream()
                .flatMap(message -> IntStream.range(0, clients.size())
                        .filter(client -> inboxOf(client) == client
                                && clients.get(client).filter != null
                                && matches(clients.get(client).filter, message.topic))
                        .mapToObj(inbox -> new Offer(message, inbox)))
                .toList();
    }
}
