package org.brokercast.engine.ledger;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;

/** What one lane has sent and is not yet written off, in batches. It reuses them, so a steady load allocates nothing. */
final class SentLog {
    private final List<Batch> batches = new ArrayList<>();
    private final Deque<Batch> spare = new ArrayDeque<>(1);
    private int next;

    /** The lowest number that it still holds. Any thread may read this. */
    volatile int oldest;

    /** Returns the message's number. A subscription began or ended at {@code edgeMs}, and none since. */
    int add(double nowMs, double edgeMs, boolean counts, double keepMs) {
        Batch last = batches.isEmpty() ? null : batches.get(batches.size() - 1);
        if (last == null
                || last.firstMs <= edgeMs
                || nowMs - last.firstMs >= Batch.LONGEST_MS
                || last.counts != counts
                || last.keepMs != keepMs) {
            last = spare.isEmpty() ? new Batch() : spare.pop();
            last.begin(next, nowMs, counts, keepMs);
            batches.add(last);
        }
        last.count++;
        last.unanswered++;
        last.lastMs = nowMs;
        return next++;
    }

    /** The batch of a message that it still holds. */
    Batch batchOf(int number) {
        Batch last = batches.get(batches.size() - 1);
        return number - last.first >= 0 ? last : batches.get(leading(batches, batch -> number - batch.first >= 0) - 1);
    }

    /** The same as whether {@link #settledBefore} has any, and quicker. */
    boolean hasSettledBefore(double ms) {
        return !batches.isEmpty() && settled(batches.get(0), ms);
    }

    /** The oldest batches, as far as all their messages were answered before a time. */
    List<Batch> settledBefore(double ms) {
        int count = 0;
        while (count < batches.size() && settled(batches.get(count), ms)) {
            count++;
        }
        return batches.subList(0, count);
    }

    private static boolean settled(Batch batch, double beforeMs) {
        return batch.unanswered == 0 && batch.lastMs < beforeMs;
    }

    /** Takes out what {@link #settledBefore} gave. */
    void remove(List<Batch> settled) {
        spare.addAll(settled);
        settled.clear();
        oldest = batches.isEmpty() ? next : batches.get(0).first;
    }

    List<Batch> batches() {
        return batches;
    }

    /** How many batches pass a test that holds for the first ones alone. */
    static int leading(List<Batch> batches, Predicate<Batch> test) {
        int low = 0;
        for (int high = batches.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            if (test.test(batches.get(middle))) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
