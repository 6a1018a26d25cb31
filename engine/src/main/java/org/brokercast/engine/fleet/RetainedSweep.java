package org.brokercast.engine.fleet;

import io.netty.channel.ChannelFutureListener;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttPublishMessage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Limits;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Topics;
import org.jspecify.annotations.Nullable;

/**
 * Clears the retained messages and wills below a run's own level, once its clients have left. Each topic is cleared with
 * the login that wrote it. A broker may acknowledge that and not do it, so the level is then read, and the rest cleared again.
 */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the connection, and that is reported.
public final class RetainedSweep {
    private static final int CONNECTIONS = 32;
    private static final int WINDOW = 32;

    /** The least time between two publishes in each round. EMQX clears 1,000 a second, and hosted brokers take 100 from a client. */
    private static final List<Duration> GAPS = List.of(Duration.ZERO, Duration.ofMillis(2), Duration.ofMillis(12));

    /** Nothing marks the last retained message, so this much silence stands for it. */
    private static final Duration QUIET = Duration.ofMillis(300);

    /** Within the time that Ctrl-C leaves us. */
    private static final Duration AFTER_INTERRUPT = Duration.ofSeconds(15);

    private final Dialer dialer;
    private final Duration patience;
    private final String runName;
    private final String stem;
    private final NavigableMap<String, Device> writers = new TreeMap<>();
    private final List<Device> readers = new ArrayList<>();
    private final BlockingQueue<Runnable> news = new LinkedBlockingQueue<>();
    private final Set<String> left = new HashSet<>();
    private boolean allOurs = true;
    private @Nullable Countdown interrupted;
    private Duration gap = Duration.ZERO;
    private String why = "it still holds them";

    private RetainedSweep(Dialer dialer, Roster roster, IntPredicate ours, String runName, Duration patience) {
        this.dialer = dialer;
        this.patience = patience;
        this.runName = runName;
        Fleet fleet = new Fleet(roster.profile(), dialer.access());
        this.stem = fleet.stem(runName);
        Topics topics = new Topics(roster, 0);
        Set<Integer> groupsSeen = new HashSet<>();
        Set<List<Integer>> addressesSeen = new HashSet<>();
        for (int client = 0; client < roster.clients(); client++) {
            if (!ours.test(client)) {
                allOurs = false;
                continue;
            }
            Group group = roster.group(client);
            Device device = fleet.device(roster, client, runName + Integer.toString(client, Character.MAX_RADIX), stem);
            if (groupsSeen.add(roster.place(client))) {
                readers.add(device);
            }
            ConnectionHabits.Will will = device.will();
            if (will != null && Fleet.retainsWill(group)) {
                writers.putIfAbsent(will.topic(), device);
            }
            for (MessageStream stream : roster.streams()) {
                boolean retains = stream.place() == roster.place(client)
                        && !stream.will()
                        && stream.message().retained();
                // A topic that has been seen is the client's only one, or the first of those that its whole group
                // shares.
                for (int topic = 0; retains && topic < stream.topics(); topic++) {
                    int address = topics.address(stream.index(), roster.rank(client), topic);
                    if (!addressesSeen.add(List.of(stream.index(), address))) {
                        break;
                    }
                    writers.putIfAbsent(device.fill(topics.name(address, stem)), device);
                }
            }
        }
    }

    /**
     * Clears what some clients of a roster may have left, and warns of the rest. It does nothing where nothing is retained
     * or the topics are exact. It goes on for a while after an interrupt, which it passes on.
     *
     * @param ours the clients that ran in this process. Subscribers that are still there get an empty message on each topic
     * @param patience how long the broker may be silent
     */
    public static void run(
            Dialer dialer, Roster roster, IntPredicate ours, String runName, Duration patience, Progress progress) {
        if (roster.profile().exactTopics() || !Fleet.retains(roster.profile())) {
            return;
        }
        RetainedSweep sweep = new RetainedSweep(dialer, roster, ours, runName, patience);
        try {
            sweep.sweep();
        } finally {
            if (sweep.interrupted != null) {
                Thread.currentThread().interrupt();
            }
        }
        if (!sweep.left.isEmpty()) {
            progress.warn("Up to " + Units.counted(sweep.left.size(), "retained message") + " below '" + sweep.stem
                    + "' could not be cleared from the broker: " + sweep.why + ".");
        }
    }

    private void sweep() {
        left.addAll(writers.keySet());
        for (int round = 0; !left.isEmpty() && !outOfTime(); round++) {
            Set<String> before = Set.copyOf(left);
            gap = GAPS.get(Math.min(round, GAPS.size() - 1));
            if (!clear(before)) {
                return;
            }
            read();
            if (round >= GAPS.size() - 1 && left.containsAll(before)) {
                return;
            }
        }
    }

    /** Returns false where the broker takes no more connections. */
    private boolean clear(Collection<String> topics) {
        Map<Object, Device> devices = new HashMap<>();
        Map<Device, Queue<String>> work = new LinkedHashMap<>();
        for (String topic : topics) {
            Device writer = writerOf(topic);
            // An ACL can tell clients apart by no more than this, so the others share a connection.
            boolean named =
                    topic.contains(writer.clientId()) || !writer.clientId().contains(runName);
            Object rights =
                    List.of(writer.login(), Optional.ofNullable(writer.certificate()), named ? writer.clientId() : "");
            work.computeIfAbsent(devices.computeIfAbsent(rights, first -> writer), first -> new ArrayDeque<>())
                    .add(topic);
        }
        List<Map.Entry<Device, Queue<String>>> all = List.copyOf(work.entrySet());
        for (int from = 0; from < all.size() && !outOfTime(); from += CONNECTIONS) {
            List<Clearing> visits = all.subList(from, Math.min(all.size(), from + CONNECTIONS)).stream()
                    .map(each -> new Clearing(each.getKey(), each.getValue()))
                    .toList();
            if (!await(patience, () -> visits.stream().allMatch(visit -> visit.over))) {
                why = outOfTime() ? "the time after the interrupt ran out" : "it did not answer";
            }
            visits.forEach(Visit::abort);
            if (visits.stream().noneMatch(visit -> visit.answered)) {
                return false;
            }
        }
        return true;
    }

    /** A topic that holds a made-up id is known only once it is read. It goes to the writer of the most similar one. */
    private Device writerOf(String topic) {
        return Stream.of(writers.floorEntry(topic), writers.ceilingEntry(topic))
                .filter(Objects::nonNull)
                .max(Comparator.comparingInt(near ->
                        StringUtils.getCommonPrefix(near.getKey(), topic).length()))
                .orElseThrow()
                .getValue();
    }

    /** An ACL may let only one group read the level, or none. Then the acknowledgements are all that we know. */
    private void read() {
        List<Reading> visits = readers.stream().map(Reading::new).toList();
        await(patience, () -> visits.stream().allMatch(visit -> visit.over || visit.subscribed));
        await(QUIET, () -> visits.stream().allMatch(visit -> visit.over));
        visits.forEach(Visit::leave);
        await(patience, () -> visits.stream().allMatch(visit -> visit.over));
        visits.forEach(Visit::abort);
    }

    /** Returns false after so much silence. */
    private boolean await(Duration silence, BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            try {
                Runnable next = outOfTime() ? null : news.poll(silence.toNanos(), TimeUnit.NANOSECONDS);
                if (next == null) {
                    return false;
                }
                next.run();
            } catch (InterruptedException e) {
                interrupted = Objects.requireNonNullElseGet(interrupted, () -> new Countdown(AFTER_INTERRUPT));
            }
        }
        return true;
    }

    private boolean outOfTime() {
        return interrupted != null && interrupted.expired();
    }

    /** One connection, without a will. */
    private abstract class Visit implements MqttChannel.Listener {
        final MqttChannel channel;
        boolean answered;
        boolean over;
        private boolean leaving;

        Visit(Device device) {
            channel = dialer.channel(device.withWill(null), news::add, this);
        }

        abstract void begin(Limits limits);

        abstract void failed(String cause);

        @Override
        public void connack(MqttConnAckMessage connack) {
            answered = true;
            if (Packets.reasonOf(connack) == 0) {
                begin(Limits.of(connack));
            } else {
                ended(new Failure(Failure.Kind.BROKER, "connect refused: " + Refusals.reason(connack)));
            }
        }

        @Override
        public void message(MqttPublishMessage message) {}

        @Override
        public void ended(Failure failure) {
            if (!over && !leaving) {
                failed(failure.message());
            }
            abort();
        }

        void leave() {
            leaving = true;
            channel.disconnect().addListener(ChannelFutureListener.CLOSE);
        }

        void abort() {
            over = true;
            channel.abort();
        }
    }

    private final class Clearing extends Visit {
        private final Queue<String> topics;

        Clearing(Device device, Queue<String> topics) {
            super(device);
            this.topics = topics;
        }

        @Override
        void begin(Limits limits) {
            if (limits.maximumQos() > 0) {
                for (int i = 0; i < Math.min(WINDOW, limits.receiveMaximum()) && !topics.isEmpty(); i++) {
                    clearNext();
                }
                return;
            }
            for (String topic : topics) {
                LockSupport.parkNanos(gap.toNanos());
                channel.publishAtMostOnce(topic, new byte[0], true);
            }
            // Its answer shows that the broker has read all before it.
            channel.unsubscribe(stem + "#", (type, reason) -> {
                topics.forEach(left::remove);
                leave();
            });
        }

        private void clearNext() {
            String topic = topics.remove();
            LockSupport.parkNanos(gap.toNanos());
            channel.publish(topic, new byte[0], 1, true, false, (type, reason) -> {
                if (reason < Packets.FIRST_ERROR) {
                    left.remove(topic);
                } else {
                    failed(Refusals.reason(reason));
                }
                if (!topics.isEmpty()) {
                    clearNext();
                } else if (channel.unanswered().isEmpty()) {
                    leave();
                }
            });
        }

        @Override
        void failed(String cause) {
            why = cause;
        }
    }

    private final class Reading extends Visit {
        boolean subscribed;

        Reading(Device device) {
            super(device);
        }

        @Override
        void begin(Limits limits) {
            channel.subscribe(stem + "#", 0, (type, reason) -> subscribed = true);
        }

        /** A will that comes late is not marked as retained, so any message counts. */
        @Override
        public void message(MqttPublishMessage message) {
            String topic = message.variableHeader().topicName();
            if (message.payload().isReadable() && (allOurs ? topic.startsWith(stem) : writers.containsKey(topic))) {
                left.add(topic);
            }
        }

        @Override
        void failed(String cause) {}
    }
}
