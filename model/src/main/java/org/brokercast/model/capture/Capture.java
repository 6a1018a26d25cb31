package org.brokercast.model.capture;

import java.util.ArrayList;
import java.util.List;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/**
 * Sums up the messages that a subscriber saw, in bounded memory. Each topic has a log, up to a limit. The shapes are then
 * settled, and the messages of further topics are counted by their shapes. It is not thread-safe.
 */
public final class Capture {
    public static final int MOST_TOPICS = 150_000;

    private static final int CHARACTERS_A_TOPIC = 100;

    /** A shape that turns up after the limit still gets so many logs, to show its rhythm. */
    private static final int LATE_LOGS = 50;

    final Timeline timeline = new Timeline();
    final List<String> warnings = new ArrayList<>();
    long messages;

    /** How long the subscriber listened, where that is known. */
    double listenedSeconds;

    /** The QoS of its subscription, or -1 where that is not known. */
    int grantedQos = -1;

    private final int mostTopics;
    private final List<TopicLog> logs = new ArrayList<>();
    private final long[] hashes;
    private final @Nullable TopicLog[] slots;
    private long characters;
    private @Nullable Settled settled;

    /** The shapes of a capture. */
    record Settled(RunLevels runs, TopicTree tree) {}

    public Capture() {
        this(MOST_TOPICS);
    }

    Capture(int mostTopics) {
        this.mostTopics = mostTopics;
        hashes = new long[4 * Integer.highestOneBit(mostTopics)];
        slots = new TopicLog[hashes.length];
    }

    /** Adds something that the user should know of the capture. It must name no topic. */
    public void warn(String text) {
        warnings.add(text);
    }

    /** Tells what only the subscriber itself knows. */
    public void listened(double seconds, int qos) {
        listenedSeconds = seconds;
        grantedQos = qos;
    }

    public long messages() {
        return messages;
    }

    public void add(Sighting message) {
        if (message.topic.charAt(0) == '$' && message.topic.lastIndexOf("$SYS/", 0) == 0) {
            return;
        }
        messages++;
        timeline.advance(message.seconds);
        long hash = IdSet.hash(0, message.topic, 0, message.topic.length());
        int slot = (int) (hash >>> 1) & (hashes.length - 1);
        while (hashes[slot] != 0 && hashes[slot] != hash) {
            slot = (slot + 1) & (hashes.length - 1);
        }
        TopicLog log = slots[slot];
        if (log != null) {
            log.add(timeline.now, message);
            return;
        }
        boolean flood = message.retain && timeline.floods();
        boolean full = logs.size() >= mostTopics || characters >= (long) CHARACTERS_A_TOPIC * mostTopics;
        if (full && countedByShape(message, flood)) {
            return;
        }
        log = new TopicLog(message.topic.toString());
        hashes[slot] = hash;
        slots[slot] = log;
        logs.add(log);
        characters += log.topic.length();
        if (flood) {
            log.store(message);
        } else {
            log.add(timeline.now, message);
        }
    }

    /** Returns false where the topic is to get a log after all. */
    private boolean countedByShape(Sighting message, boolean flood) {
        if (settled == null) {
            settled = settle();
            visit(settled, Shape::meet);
            settled.tree.bound();
            warn("The capture has more topics than the " + Units.grouped(logs.size())
                    + " that are followed one by one. All messages count, but the numbers of devices are estimates.");
        }
        int start = settled.runs.start(message.topic);
        if (start < 0) {
            return true;
        }
        Shape shape = settled.tree.find(message.topic, start);
        if (!flood
                && shape.lateLogs < LATE_LOGS
                && logs.size() < 1.2 * mostTopics
                && message.topic.length() <= 2 * CHARACTERS_A_TOPIC) {
            shape.lateLogs++;
            return false;
        }
        shape.add(settled.tree.device, timeline.now, message, flood);
        return true;
    }

    private Settled settle() {
        RunLevels runs = new RunLevels(logs);
        return new Settled(
                runs,
                new TopicTree(logs.stream()
                        .filter(log -> runs.start(log.topic) >= 0)
                        .map(log -> new Cursor(log, runs.start(log.topic)))
                        .toList()));
    }

    private interface Visitor {
        void visit(Shape shape, long device, TopicLog log);
    }

    private void visit(Settled shapes, Visitor visitor) {
        for (TopicLog log : logs) {
            int start = shapes.runs.start(log.topic);
            if (start >= 0) {
                Shape shape = shapes.tree.find(log.topic, start);
                visitor.visit(shape, shapes.tree.device, log);
            }
        }
    }

    /** Ends the capture, and works out the fleet that it shows. Call it once. */
    public LearnedFleet learn() {
        InputException.require(
                messages > 0,
                "The capture holds no message, or only the broker's own below $SYS. Check that the fleet is sending, and that the login may read its topics.");
        InputException.require(
                timeline.jumpsBack <= Math.max(2, messages / 1000),
                "The times of the capture go back " + timeline.jumpsBack
                        + " times, so it shows no rates. Keep its lines in the order in which they came.");
        Settled shapes = settled == null ? settle() : settled;
        visit(shapes, Shape::add);
        List<Shape> seen = shapes.tree.shapes.stream()
                .filter(shape -> shape.devices.size() > 0)
                .toList();
        return new FleetDraft(this, seen, Window.of(this, seen, shapes.runs.any())).finish();
    }
}
