package org.brokercast.engine.drive;

import java.util.List;
import java.util.stream.Stream;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.lifecycle.Agenda;
import org.brokercast.model.lifecycle.Stretch;
import org.brokercast.model.recording.Cap;

/**
 * Has the publishers of one loop send as fast as the broker works, with a fixed number of messages under way among them
 * all. They take turns in the proportions of their rates. A message is under way until it is acknowledged and delivered.
 */
final class SendWindow {
    private final Tally tally;
    private final Stretch stretch;
    private final List<Sender> senders;
    private final Agenda turns;
    private final int size;
    private long sentBeforePeriod;
    private double periodEndMs;

    private record Sender(Publisher publisher, Cadence cadence) {}

    /** The tally is empty, and stays with the loop while the window is open. */
    SendWindow(LoadLoop loop, List<Publisher> publishers, Stretch stretch, int size) {
        this.tally = loop.tally;
        this.stretch = stretch;
        this.senders = publishers.stream()
                .flatMap(publisher -> Stream.of(publisher.cadences)
                        .filter(cadence -> !cadence.once())
                        .map(cadence -> new Sender(publisher, cadence)))
                .toList();
        this.size = size;
        this.turns = new Agenda(senders.size());
        for (int i = 0; i < senders.size(); i++) {
            turns.add(i, loop.random.nextDouble() * senders.get(i).cadence.gapMs());
        }
    }

    void fill(double nowMs) {
        if (nowMs >= periodEndMs) {
            periodEndMs = nowMs + Cap.PERIOD_MS;
            sentBeforePeriod = tally.get(Tally.Count.SENT);
        }
        for (boolean sent = !senders.isEmpty(); sent && nowMs < stretch.endMs() && underWay() < size; ) {
            double turn = turns.firstMs();
            int next = turns.takeFirst();
            turns.add(next, turn + senders.get(next).cadence.gapMs());
            sent = senders.get(next).publisher.sendOne(senders.get(next).cadence, stretch, nowMs);
        }
    }

    /** Where nothing comes back from the broker, a message counts as under way for one period of the quota. */
    private double underWay() {
        long sent = tally.get(Tally.Count.SENT);
        long due = tally.get(Tally.Count.OFFERED);
        long answerable = tally.get(Tally.Count.SENT_ABOVE_QOS_0);
        if (due + answerable == 0) {
            return (double) (sent - sentBeforePeriod);
        }

        double undelivered = due == 0 ? 0 : (double) (due - tally.arrived()) * (double) sent / (double) due;
        return Math.max(undelivered, (double) (answerable - tally.get(Tally.Count.ACKNOWLEDGED)));
    }
}
