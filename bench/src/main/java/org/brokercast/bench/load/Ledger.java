package org.brokercast.bench.load;

import io.netty.util.collection.IntObjectHashMap;
import java.security.SecureRandom;
import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.function.IntToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * The account of one stretch of a load: each second of the warm-up has one, and so has the stretch that counts. A stamp
 * holds its stream mixed with the ledger's key, so a message of an earlier stretch, or of anybody else, names no stream.
 */
final class Ledger {
    private static final double MEMORY_PAST_DEADLINE_MS = 60_000;

    final double openedMs;
    private final int key;
    private final Streams streams;
    private final double memoryMs;

    /** By stream. Only the thread of its publisher writes an element. */
    private final long[] sent;

    private final @Nullable Inbox[] inboxes;

    private static final class Inbox {
        final IntObjectHashMap<SequenceWindow> windows = new IntObjectHashMap<>(2);
        long arrived;
    }

    /** It has the inboxes of the clients that run here. */
    Ledger(Streams streams, IntPredicate here, int key, double openedMs, double deadlineMs) {
        this.key = key;
        this.streams = streams;
        this.openedMs = openedMs;
        this.memoryMs = 4 * deadlineMs + MEMORY_PAST_DEADLINE_MS;
        this.sent = new long[streams.count()];
        this.inboxes = new Inbox[streams.roster.clients()];
        Arrays.setAll(
                inboxes,
                client -> here.test(client)
                                && !streams.roster.group(client).filters().isEmpty()
                        ? new Inbox()
                        : null);
    }

    static int newKey() {
        return new SecureRandom().nextInt();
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

    /** For each inbox, what was due to it from here less what reached it here. Call it once the clients have stopped counting. */
    IntToLongFunction missingByInbox() {
        IntToLongFunction due = streams.dueByInbox(sent);
        return number -> {
            Inbox inbox = inboxes[number];
            return streams.inboxOf(number) != number
                    ? 0
                    : due.applyAsLong(number) - (inbox == null ? 0 : inbox.arrived);
        };
    }
}
