package org.brokercast.engine.fleet;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Limits;
import org.brokercast.engine.mqtt.Login;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.mqtt.Probe;
import org.brokercast.engine.mqtt.RunName;
import org.brokercast.engine.publish.PayloadWriter;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Sparkplug;
import org.brokercast.model.workload.Topics;
import org.jspecify.annotations.Nullable;

/**
 * Tries the first client of each group with its own login and topics: it connects, subscribes and publishes, and
 * each message must arrive where it is due. It runs on the calling thread, and leaves nothing on the broker.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the connection, and that is reported.
public final class FleetProbe {
    private final Dialer dialer;
    private final Fleet fleet;
    private final Roster roster;
    private final Duration patience;
    private final Topics topics;
    private final String name = "bc" + RunName.random();
    private final BlockingQueue<Runnable> news = new LinkedBlockingQueue<>();
    private final List<Visitor> visitors = new ArrayList<>();
    private Limits limits = Limits.NONE;

    public FleetProbe(Dialer dialer, Roster roster, Duration patience) {
        this.dialer = dialer;
        this.fleet = new Fleet(roster.profile(), dialer.access());
        this.roster = roster;
        this.patience = patience;
        this.topics = new Topics(roster, 0);
    }

    /** Returns what the broker allows, and throws where it refuses something. */
    public Limits tryTopics(Progress progress) {
        try {
            for (int group = 0; group < roster.profile().groups().size(); group++) {
                visit(roster.first(group)).subscribe();
            }
            for (Visitor visitor : visitors) {
                visitor.publish(progress);
            }
            return limits;
        } finally {
            leave();
        }
    }

    /** Connects each client that has a login which is not in {@code tried} yet. A refused one must not pass for a slow broker. */
    public void tryLogins(Set<Login> tried) {
        fleet.check(roster);
        for (int client = 0; client < roster.clients(); client++) {
            if (fleet.device(roster, client, "", "").login().filter(tried::add).isPresent()) {
                try {
                    visit(client);
                } finally {
                    leave();
                }
            }
        }
    }

    private Visitor visit(int client) {
        Visitor visitor = new Visitor(client);
        visitors.add(visitor);
        await(() -> visitor.connack != null, "no CONNACK came for " + visitor.device.phrase());
        return visitor;
    }

    private void leave() {
        for (Visitor visitor : visitors) {
            visitor.gone = true;
            if (visitor.connack != null) {
                visitor.channel.disconnect().awaitUninterruptibly(patience.toMillis());
            }
            visitor.channel.abort();
        }
        visitors.clear();
    }

    private void await(BooleanSupplier done, String otherwise) {
        if (!within(patience, done)) {
            throw timedOut(otherwise);
        }
    }

    private MachineException timedOut(String what) {
        return dialer.unusable("within " + Units.plain(Units.toMs(patience) / 1000) + "s, " + what);
    }

    private boolean within(Duration most, BooleanSupplier done) {
        Countdown time = new Countdown(most);
        try {
            while (!done.getAsBoolean()) {
                Runnable next = news.poll(time.left().toNanos(), TimeUnit.NANOSECONDS);
                if (next == null) {
                    return false;
                }
                next.run();
            }
            return true;
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        }
    }

    private final class Visitor implements MqttChannel.Listener {
        private final int client;
        private final Group group;
        private final Device device;
        private final MqttChannel channel;
        private final Set<Integer> subscribed = new HashSet<>();
        private final Set<String> received = new HashSet<>();
        private @Nullable MqttConnAckMessage connack;
        private String doing = "connecting";
        private boolean gone;

        Visitor(int client) {
            this.client = client;
            this.group = roster.group(client);
            Device own = fleet.device(roster, client, name + client, fleet.stem(name));
            ConnectionHabits.Will will = own.will();
            // A broker refuses a will above its highest QoS, which is not known yet. A retained one could stay behind.
            this.device = own.withWill(will == null ? null : will.withQos(0).withRetain(false));
            this.channel = dialer.channel(device, news::add, this);
        }

        void subscribe() {
            int count = group.filters().isEmpty() && group.weights().subscribe() > 0
                    ? 1
                    : group.filters().size();
            for (int i = 0; i < count; i++) {
                int address = topics.address(client, Operation.SUBSCRIBE, i);
                String filter = device.fill(topics.name(address, fleet.stem(name)));
                doing = "subscribing to '" + filter + "'";
                if (filter.startsWith("$share/") && !limits.shares()) {
                    refuse(Refusals.NO_SHARED_SUBSCRIPTIONS, "subscribe to", filter);
                } else if (filter.matches("(?s).*[+#].*") && !limits.wildcards()) {
                    refuse(Refusals.NO_WILDCARDS, "subscribe to", filter);
                }
                while (!isGranted(address, filter)) {
                    // AWS IoT Core declines QoS 2 by not answering.
                    if (Math.min(group.qos(), limits.maximumQos()) < 2) {
                        throw timedOut("no SUBACK came for " + device.phrase() + ", " + doing);
                    }
                    limits = limits.atMostQos(1);
                }
            }
        }

        private boolean isGranted(int address, String filter) {
            int qos = Math.min(group.qos(), limits.maximumQos());
            channel.subscribe(filter, qos, (type, reason) -> {
                refuse(reason, "subscribe to", filter);
                limits = reason < qos ? limits.atMostQos(reason) : limits;
                subscribed.add(address);
            });
            return within(patience, () -> subscribed.contains(address));
        }

        void publish(Progress progress) {
            if (Fleet.retainsWill(group) && !limits.retains()) {
                throw dialer.unusable(
                        "it keeps no retained messages. Leave out the retain of the will of '" + group.name() + "'");
            }
            for (MessageStream stream : roster.streams()) {
                if (stream.place() == roster.place(client)
                        && !stream.will()
                        && group.weights().publish() > 0) {
                    publish(stream, progress);
                }
            }
        }

        private void publish(MessageStream stream, Progress progress) {
            if (stream.message().retained() && !limits.retains()) {
                throw dialer.unusable("it keeps no retained messages. Leave out the retain of '" + stream.name() + "'");
            }
            if (stream.message().aliased()
                    && Packets.property(
                                    Objects.requireNonNull(connack),
                                    MqttProperties.MqttPropertyType.TOPIC_ALIAS_MAXIMUM,
                                    0)
                            == 0) {
                progress.warn(
                        "The broker allows no topic alias, so every message carries its whole topic. The settings that make brokers comparable turn aliases off; "
                                + Setting.BROKER_DEFAULTS + " leaves them on.");
            }
            int address = topics.address(stream.index(), 0, 0);
            String topic = device.fill(topics.name(address, fleet.stem(name)));
            ByteBuf payload = Unpooled.buffer();
            new PayloadWriter(new PayloadWriter.Form(stream.message()), device)
                    .write(
                            payload,
                            Math.min(Payload.STAMP_BYTES, stream.payload().maxBytes()),
                            -1,
                            0,
                            System.currentTimeMillis(),
                            stream.message().sparkplug() == Sparkplug.DATA ? 1 : 0,
                            0);
            doing = "publishing to '" + topic + "'";
            send(topic, ByteBufUtil.getBytes(payload));
            // MQTT 3.1.1 cannot refuse a publish, and some brokers grant a subscription that they do not serve.
            for (int match = address; match >= 0; match = topics.nextMatch(address, match)) {
                for (Visitor reader : visitors) {
                    if (reader.subscribed.contains(match)) {
                        repeatUntilRead(reader, topic, ByteBufUtil.getBytes(payload));
                    }
                }
            }
        }

        private void send(String topic, byte[] payload) {
            if (limits.maximumQos() == 0) {
                channel.publishAtMostOnce(topic, payload, false);
                return;
            }
            AtomicBoolean answered = new AtomicBoolean();
            channel.publish(topic, payload, 1, false, false, (type, reason) -> {
                refuse(reason, "publish to", topic);
                answered.set(true);
            });
            await(answered::get, "no PUBACK came for " + device.phrase() + ", " + doing);
        }

        /** The waits grow, since others may read the topic too. */
        private void repeatUntilRead(Visitor reader, String topic, byte[] payload) {
            Countdown time = new Countdown(patience);
            for (Duration wait = Probe.REPEAT;
                    !within(Collections.min(List.of(wait, time.left())), () -> reader.received.contains(topic));
                    wait = wait.multipliedBy(2)) {
                if (time.expired()) {
                    throw timedOut(
                            "the message of " + device.phrase() + " on '" + topic + "' did not reach "
                                    + reader.device.phrase()
                                    + ". Check that the ACL lets the first write that topic and the second read it, and whether the profile needs exactTopics: true");
                }
                send(topic, payload);
            }
        }

        private void refuse(int reason, String verb, String topic) {
            if (reason >= Packets.FIRST_ERROR) {
                throw dialer.unusable(Refusals.topic(device, verb, topic, reason));
            }
        }

        @Override
        public void connack(MqttConnAckMessage answer) {
            if (Packets.reasonOf(answer) != 0) {
                throw dialer.unusable(Refusals.connect(device, answer));
            }
            connack = answer;
            limits = Limits.of(answer).atMostQos(limits.maximumQos());
        }

        @Override
        public void message(MqttPublishMessage message) {
            if (!message.fixedHeader().isRetain()) {
                received.add(message.variableHeader().topicName());
            }
            channel.acknowledge(
                    message.fixedHeader().qosLevel().value(),
                    message.variableHeader().packetId());
        }

        @Override
        public void ended(Failure failure) {
            if (!gone) {
                throw dialer.unusable("while " + device.phrase() + " was " + doing + ": " + failure.message());
            }
        }
    }
}
