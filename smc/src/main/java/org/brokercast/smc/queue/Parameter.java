package org.brokercast.smc.queue;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.List;
import java.util.Locale;

/**
 * The queue model's parameters. Each has the value that a fit starts from and is drawn back to, how far it is expected
 * to lie from that (a standard deviation of its logarithm), and a bound.
 */
public enum Parameter {
    /** CPU ms of a connect, on a busy broker. */
    CONNECT(Unit.DEMAND, 2, 0.7, 1e4),
    SUBSCRIBE(Unit.DEMAND, 0.6, 0.6, 1e4),
    PUBLISH(Unit.DEMAND, 0.6, 0.6, 1e4),
    UNSUBSCRIBE(Unit.DEMAND, 0.6, 0.6, 1e4),
    DISCONNECT(Unit.DEMAND, 0.8, 0.6, 1e4),
    /** CPU ms of sending a message to one subscriber, and of its acknowledgement. */
    DELIVERY(Unit.DEMAND, 0.6, 0.7, 1e4),
    /** CPU ms of waking from a long sleep. */
    WAKE(Unit.DEMAND, 1.5, 1, 1e4),
    /** The share by which a demand grows after a long sleep, when caches are cold. */
    COLD(Unit.PLAIN, 1, 1, 30),
    /** The sleep, in ms, after which half of those two costs is due. */
    COOLING(Unit.PLAIN, 0.3, 1.5, 100),
    /** The standard deviation of a demand's logarithm. */
    SPREAD(Unit.PLAIN, 0.4, 0.4, 1.5),
    /** The share by which demands grow with every 1,000 subscriptions held. */
    GROWTH(Unit.PLAIN, 0.1, 1.3, 20),
    /** CPU ms per period without any client. */
    IDLE(Unit.DEMAND, 0.5, 1.5, 50),
    /** CPU time spent in rare long bursts, such as garbage collection, as a share of the demands. */
    BURST_SHARE(Unit.PLAIN, 0.02, 1.3, 3),
    /** The mean CPU ms of a burst. */
    BURST(Unit.PLAIN, 2, 1.2, 500),
    /** The share of the time in which the machine does not run the broker at all. */
    PAUSE_SHARE(Unit.PLAIN, 0.002, 1.5, 0.5),
    /** The mean ms of such a pause. */
    PAUSE(Unit.PLAIN, 4, 1, 2000),
    /** The mean CPU ms that a busy broker runs past its quota before the kernel notices. It is owed afterwards. */
    OVERRUN(Unit.PLAIN, 0.7, 0.9, 10),
    /** The CPU ms that the kernel lets an unspent quota carry into the next period. */
    CARRY(Unit.PLAIN, 1, 0.7, 16),
    /** How many more times a connect goes through the queue, after the first. */
    CONNECT_ROUNDS(Unit.PLAIN, 1, 0.7, 8),
    /** The same for a publish. */
    PUBLISH_ROUNDS(Unit.PLAIN, 0.3, 1.2, 8),
    /** The same for a subscribe or unsubscribe. */
    SUBSCRIBE_ROUNDS(Unit.PLAIN, 0.2, 1.2, 8),
    /** The odds that the next job is any waiting one, and not the oldest. */
    DISORDER(Unit.PLAIN, 0.2, 1.3, 20),
    /** The workers beyond the first. */
    MORE_WORKERS(Unit.PLAIN, 0.2, 1.2, 63),
    /** The ms that a round trip takes outside the broker. */
    TRANSIT(Unit.LATENCY, 0.5, 1, 1e4),
    /** The same for all of a connect, with its handshakes. */
    HANDSHAKE(Unit.CONNECT_LATENCY, 0.6, 0.8, 1e4),
    /** The standard deviation of the logarithm of those two. */
    TRANSIT_SPREAD(Unit.PLAIN, 0.25, 1.2, 1.5),
    /** The standard deviation of the logarithm of the machine's speed, from second to second. */
    WOBBLE(Unit.PLAIN, 0.08, 0.6, 0.7),
    /** The mean ms between the timers that do the idle work. A stored model without it spreads that work evenly. */
    TIMER(Unit.PLAIN, 300, 0.8, 10_000);

    static final List<Parameter> ALL = List.of(values());

    /** What a starting value is a multiple of. */
    enum Unit {
        /** A typical demand of this broker. */
        DEMAND,
        /** Its least latency. */
        LATENCY,
        /** Its least latency of a connect. */
        CONNECT_LATENCY,
        PLAIN
    }

    final Unit unit;
    final double start;
    final double doubt;
    final double most;

    Parameter(Unit unit, double start, double doubt, double most) {
        this.unit = unit;
        this.start = start;
        this.doubt = doubt;
        this.most = most;
    }

    /** Whether it is CPU time that the broker's work takes, and so grows on a slower machine. */
    boolean cpuTime() {
        return unit == Unit.DEMAND || this == BURST;
    }

    @JsonValue
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
