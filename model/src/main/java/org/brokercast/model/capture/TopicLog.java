package org.brokercast.model.capture;

import org.jspecify.annotations.Nullable;

/** What was seen on one topic. */
final class TopicLog {
    final String topic;
    final @Nullable Beats[] byQos = new Beats[3];

    /** The size of the message that the broker held when the capture began, or -1. */
    int storedBytes = -1;

    int storedQos;
    long messages;

    /** When an empty message came after others that were not. If it stays the last, it cleared a retained one, and is no traffic. */
    private double emptyAt = Double.NaN;

    private int emptyQos;
    private boolean emptyRetain;
    private boolean everEmpty;

    TopicLog(String topic) {
        this.topic = topic;
    }

    void store(Sighting message) {
        storedBytes = message.bytes;
        storedQos = message.qos;
    }

    void add(double seconds, Sighting message) {
        if (cleared()) {
            beats(emptyQos).add(emptyAt, 0, emptyRetain);
            emptyAt = Double.NaN;
        }
        if (message.bytes == 0 && !everEmpty && (messages > 0 || storedBytes > 0)) {
            emptyAt = seconds;
            emptyQos = message.qos;
            emptyRetain = message.retain;
        } else {
            beats(message.qos).add(seconds, message.bytes, message.retain);
        }
        everEmpty |= message.bytes == 0;
        messages++;
    }

    boolean cleared() {
        return !Double.isNaN(emptyAt);
    }

    private Beats beats(int qos) {
        Beats beats = byQos[qos];
        if (beats == null) {
            beats = new Beats();
            byQos[qos] = beats;
        }
        return beats;
    }
}
