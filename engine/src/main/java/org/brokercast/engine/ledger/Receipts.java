package org.brokercast.engine.ledger;

import java.util.ArrayList;
import java.util.List;

/** What one inbox has got of one lane. Its inbox's lock guards it. */
final class Receipts {
    final SequenceWindow window;

    /** What was missing when it was written off, the oldest first. */
    final List<Overdue> overdue = new ArrayList<>(0);

    Receipts(int first) {
        window = new SequenceWindow(first);
    }

    /** A message that was written off may come after all. */
    void delivered(int number) {
        int at = overdue.size() - 1;
        while (at >= 0 && !overdue.get(at).arrived(number)) {
            at--;
        }
    }
}
