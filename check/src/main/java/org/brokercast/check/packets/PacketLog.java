package org.brokercast.check.packets;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.brokercast.check.standard.Labels;
import org.brokercast.model.Countdown;

/** The bytes that passed on each connection of one play, in order. Any thread may add to it. */
public final class PacketLog {
    /** Far more than a scenario brings about, unless the broker floods it. */
    private static final int MOST_ENTRIES = 10_000;

    final String run;
    private final Countdown clock = new Countdown(Duration.ZERO);
    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, Integer> connections = new HashMap<>();
    private boolean ended;

    /** What can happen on a connection. A counterexample's script goes by these words. */
    public enum Event {
        SENDS,
        /** Sends without waiting for the answers to what went before. */
        SENDS_AT_ONCE,
        /** Sends in the same write as the packet before. */
        AND,
        GETS,
        IS_CLOSED,
        CLOSES,
        RESTART,
        END;

        @Override
        public String toString() {
            return Labels.words(this);
        }
    }

    /** One write or read. A read may hold part of a packet, and either may hold several. */
    record Entry(Duration time, String connection, Event event, ByteBuffer bytes) {}

    public PacketLog(String run) {
        this.run = run;
    }

    /** Names a client's next connection: A, then A2. */
    synchronized String open(String client) {
        int number = connections.merge(client, 1, Integer::sum);
        return number == 1 ? client : client + number;
    }

    public synchronized void add(String connection, Event event, byte... bytes) {
        if (!ended && entries.size() < MOST_ENTRIES) {
            entries.add(new Entry(clock.spent(), connection, event, ByteBuffer.wrap(bytes)));
        }
    }

    /** Keeps the clean-up out. */
    public synchronized void end() {
        add("", Event.END);
        ended = true;
    }

    synchronized List<Entry> entries() {
        return List.copyOf(entries);
    }
}
