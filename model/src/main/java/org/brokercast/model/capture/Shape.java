package org.brokercast.model.capture;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The topics that differ only in their ids, and their traffic. */
final class Shape {
    final List<Level> levels;

    /** The index of the level that names the device, or -1. */
    final int deviceLevel;

    final IdSet devices = new IdSet();
    final List<Flow> byQos = Stream.generate(Flow::new).limit(3).toList();

    /** The messages that the broker held when the capture began. */
    final Series stored = new Series();

    int storedQos;

    /** How many topics were given a log after the capture had reached its limit. */
    int lateLogs;

    /** The live messages at one QoS. */
    static final class Flow {
        final Series all = new Series();
        final IdSet senders = new IdSet();

        /** One for each topic that has a log. */
        final List<Beats> beats = new ArrayList<>();

        /** How many of those are known to have held a retained message. */
        long holding;

        /** The longest time without a message on the topics that have no log, or -1 without such topics. */
        double pause = -1;
    }

    Shape(List<Level> levels) {
        this.levels = levels;
        deviceLevel = IntStream.range(0, levels.size())
                .filter(i -> levels.get(i).names())
                .max()
                .orElse(-1);
    }

    void bound() {
        devices.bound();
        byQos.forEach(flow -> flow.senders.bound());
    }

    /** Notes that a device has a topic of this shape. */
    void meet(long device, TopicLog log) {
        devices.add(device);
        for (int qos = 0; qos < byQos.size(); qos++) {
            if (log.byQos[qos] != null) {
                byQos.get(qos).senders.add(device);
            }
        }
    }

    void add(long device, TopicLog log) {
        meet(device, log);
        if (log.storedBytes >= 0) {
            store(log.storedBytes, log.storedQos);
        }
        for (int qos = 0; qos < byQos.size(); qos++) {
            Beats beats = log.byQos[qos];
            if (beats != null) {
                Flow flow = byQos.get(qos);
                flow.all.addAll(beats);
                flow.beats.add(beats);
                flow.holding += log.storedBytes >= 0 || log.cleared() ? 1 : 0;
            }
        }
    }

    /** Counts a message whose topic has no log. */
    void add(long device, double seconds, Sighting message, boolean flood) {
        devices.add(device);
        if (flood) {
            store(message.bytes, message.qos);
        } else {
            Flow flow = byQos.get(message.qos);
            flow.senders.add(device);
            flow.pause = Math.max(flow.pause, flow.all.count == 0 ? 0 : seconds - flow.all.last);
            flow.all.add(seconds, message.bytes, message.retain);
        }
    }

    private void store(int bytes, int qos) {
        stored.add(0, bytes, true);
        storedQos = Math.max(storedQos, qos);
    }

    long messages() {
        return byQos.stream().mapToLong(flow -> flow.all.count).sum();
    }

    /** Its words between two indexes. */
    List<String> words(int from, int to) {
        return levels.subList(from, to).stream()
                .filter(level ->
                        level.role() == Level.Role.WORD && !level.text().isEmpty())
                .map(Level::text)
                .toList();
    }

    /** Whether its words say that it goes to a device. A capture does not show who sent a message. */
    boolean command() {
        boolean command = false;
        for (String word : words(0, levels.size())) {
            command = Words.command(word)
                    || (command && (!Words.reply(word) || words(0, 1).contains("cmnd")));
        }
        return command && deviceLevel >= 0;
    }
}
