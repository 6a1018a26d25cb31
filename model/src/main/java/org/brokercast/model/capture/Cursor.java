package org.brokercast.model.capture;

import org.jspecify.annotations.Nullable;

/** A topic on its way down the tree. */
final class Cursor {
    final TopicLog log;

    /** The hash of the device or place that the levels so far name. */
    long owner = 1;

    private int from;

    Cursor(TopicLog log, int from) {
        this.log = log;
        this.from = from;
    }

    /** Where the level that begins at an index ends. */
    static int endOf(CharSequence topic, int from) {
        int end = from;
        while (end < topic.length() && topic.charAt(end) != '/') {
            end++;
        }
        return end;
    }

    boolean ended() {
        return from > log.topic.length();
    }

    String level() {
        return log.topic.substring(from, endOf(log.topic, from));
    }

    /** The level so many further down, if the topic has one. */
    @Nullable
    String below(int down) {
        int start = from;
        for (int i = 0; i < down && start <= log.topic.length(); i++) {
            start = endOf(log.topic, start) + 1;
        }
        return start > log.topic.length() ? null : log.topic.substring(start, endOf(log.topic, start));
    }

    void descend(Level into) {
        int end = endOf(log.topic, from);
        owner = into.owner(owner, log.topic, from, end);
        from = end + 1;
    }
}
