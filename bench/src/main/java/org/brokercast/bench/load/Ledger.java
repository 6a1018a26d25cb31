package org.brokercast.bench.load;

import io.netty.util.collection.IntObjectHashMap;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The account of one stretch of a load: each second of the warm-up has one, and so has the stretch that counts. A stamp
 * holds its stream mixed with the ledger's key, so a message of an earlier stretch, or of anybody else, names no stream.
 */
final class Ledger {
    private static final double MEMORY_PAST_DEADLINE_MS = 60_000;

    final double openedMs;
    private final int key = new SecureRandom().nextInt();
    private final Streams streams;
    private final double memoryMs;

    /** By stream. Only the thread of its publisher writes an element. */
    private final long[] sent;

    private final @Nullable Inbox[] inboxes;

    private static final class Inbox {
        final IntObjectHashMap<SequenceWindow> windows = new IntObjectHashMap<>(2);
        long arrived;
    }

    Ledger(Streams streams, double openedMs, double deadlineMs) {
        this.streams = streams;
        this.openedMs = openedMs;
        this.memoryMs = 4 * deadlineMs + MEMORY_PAST_DEADLINE_MS;
        this.sent = new long[streams.count()];
        this.inboxes = new Inbox[streams.roster.clients()];
        Arrays.setAll(inboxes, client -> streams.roster.group(client).filters().isEmpty() ? null : new Inbox());
    }

    /** Counts a message, and returns the first eight bytes of its stamp. */
    long send(int stream) {
        return (long) (stream ^ key) << Integer.SIZE | Integer.toUnsignedLong((int) sent[stream]++);
    }

    /** The stream of a stamp; -1 where the message is not in this ledger. */
    int streamOf(long stamp) {
        int stream = (int) (stamp >>> Integer.SIZE) ^ key;
        return stream >= 0 && stream < sent.length ? stream : -1;
    }

    /** Any thread may call this. */
    SequenceWindow.Arrival arrive(int inboxNumber, int stream, int sequence, double nowMs) {
        Inbox inbox = inboxes[inboxNumber];
        if (inbox == null) {
            return SequenceWindow.Arrival.DAMAGED;
        }
        synchronized (inbox) {
            SequenceWindow window = inbox.windows.get(stream);
            if (window == null) {
                window = new SequenceWindow();
                inbox.windows.put(stream, window);
            }
            SequenceWindow.Arrival arrival = window.add(sequence, nowMs, memoryMs);
            inbox.arrived +=
                    arrival == SequenceWindow.Arrival.IN_ORDER || arrival == SequenceWindow.Arrival.OUT_OF_ORDER
                            ? 1
                            : 0;
            return arrival;
        }
    }

    /** How many messages each inbox lacks. Call it once the clients have stopped counting. */
    IntToLongFunction missingByInbox() {
        IntToLongFunction due = streams.dueByInbox(sent);
        return number -> {
            Inbox inbox = inboxes[number];
            return inbox == null || streams.inboxOf(number) != number
                    ? 0
                    : Math.max(0, due.applyAsLong(number) - inbox.arrived);
        };
    }
}
