package org.brokercast.check.play;

import java.time.Duration;
import java.util.concurrent.Future;
import org.brokercast.check.oracle.PlayEnded;
import org.brokercast.check.oracle.Timers;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.model.Countdown;
import org.brokercast.model.Units;

/** The client's side of a keep-alive. It pings in time, and tells whether the broker had reason to close the connection. */
final class KeepAlive {
    private final Duration patience;
    private final Future<?> pings;

    /** The time since the last ping was sent, and since the last one that is known to have reached the broker. */
    private Countdown sent = new Countdown(Duration.ZERO);

    private Countdown heard = sent;

    KeepAlive(int seconds, PlayNetwork network, Runnable ping) {
        this.patience = Duration.ofSeconds(seconds).multipliedBy(3).dividedBy(2);
        this.pings = network.every(Duration.ofSeconds(seconds).dividedBy(3), ping);
    }

    /** Comes before a ping. */
    void pinging(boolean lastIsUnanswered) {
        heard = lastIsUnanswered ? heard : sent;
        sent = new Countdown(Duration.ZERO);
    }

    /** Pings no more, and returns how long the broker must bear that. */
    Duration stop() {
        pings.cancel(false);
        return patience;
    }

    /** How a play ends when the broker has closed the connection, which is the given fault unless the keep-alive bears on it. */
    PlayEnded explain(Fault closed) {
        if (pings.isCancelled()) {
            String when = closed.came() + Units.format(" after %.1f s", Units.toMs(sent.spent()) / 1000);
            String expected = closed.expected() + " for " + Timeouts.inSeconds(patience);
            return new PlayEnded(new Fault(Rule.KEEP_ALIVE, Fault.Certainty.LIKELY, expected, when));
        }
        // A broker that was held up may not have read the pings.
        return heard.spent().plus(Timers.EARLY).compareTo(patience) > 0 ? PlayEnded.tooSlow() : new PlayEnded(closed);
    }
}
