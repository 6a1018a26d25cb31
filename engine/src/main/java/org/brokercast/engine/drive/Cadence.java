package org.brokercast.engine.drive;

import org.brokercast.model.lifecycle.Pacer;
import org.brokercast.model.lifecycle.Stretch;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Think;
import org.jspecify.annotations.Nullable;

/**
 * When one client's messages of one stream are due. At a rate they keep to an open schedule, and with a think time each
 * follows the answer to the last.
 */
final class Cadence {
    static final double NEVER = Double.POSITIVE_INFINITY;

    private static final double LEAST_GAP_MS = 0.01;

    /** The place of the stream among its client's. */
    final int slot;

    final MessageStream stream;
    double dueMs = NEVER;

    private final LoadLoop loop;
    private final int client;
    private final Pacer pacer;

    /** Absent at a rate, and for a stream that fires once. */
    private final @Nullable Think think;

    /** When the publish was sent after whose answer it pauses; never, where it waits for none. */
    private double askedMs = NEVER;

    /** {@code pacer} is that of the client's group. */
    Cadence(LoadLoop loop, int client, int slot, MessageStream stream, Pacer pacer) {
        Group group = loop.shared.plan.roster().group(client);
        this.loop = loop;
        this.client = client;
        this.slot = slot;
        this.stream = stream;
        this.pacer = stream.trigger() instanceof MessageStream.Repeated repeated ? pacer.of(repeated) : pacer;
        this.think = stream.written() || group.rate() != null ? null : group.think();
    }

    /** Whether time sets a stream off, and not an event. */
    static boolean suits(MessageStream stream) {
        return stream.trigger() != MessageStream.Moment.CONNECT
                && !(stream.trigger() instanceof MessageStream.Answering);
    }

    boolean once() {
        return stream.trigger() instanceof MessageStream.Once;
    }

    /** Whether it sends as fast as its window allows. */
    boolean unpaced() {
        return think != null && think.maxMs() == 0;
    }

    /** Begins a stretch, or stops. */
    void begin(@Nullable Stretch stretch) {
        askedMs = NEVER;
        if (stretch == null) {
            dueMs = NEVER;
        } else if (stream.trigger() instanceof MessageStream.Once event) {
            double atMs = stretch.startMs() + event.atMs();
            dueMs = stretch.counts() && atMs < stretch.endMs() ? atMs : NEVER;
        } else {
            pacer.follow(stretch);
            dueMs = pacer.next(stretch.startMs(), pacer.gapMs());
        }
    }

    /** What was due has been dealt with. */
    void advance(double nowMs) {
        if (think == null) {
            dueMs = once() ? NEVER : pacer.next(nowMs, pacer.gapMs());
        } else if (!unpaced()) {
            askedMs = nowMs;
            dueMs = NEVER;
        }
    }

    /** Whether it has waited for an answer since before a time. */
    boolean askedBefore(double ms) {
        return askedMs < ms;
    }

    /** Ends the wait for an answer. The client has sent nothing meanwhile, so only that wait shows a stall of the broker. */
    void thinkFrom(double nowMs, Stretch stretch) {
        if (think != null && askedMs < NEVER) {
            loop.stalled(client, askedMs, Math.min(nowMs, stretch.endMs()));
            askedMs = NEVER;
            dueMs = pacer.next(nowMs, Math.max(LEAST_GAP_MS, think.pickMs(loop.random.nextDouble())));
        }
    }

    /** Gives up what was due before a time. It counts as unsent unless the load itself had taken the client away. */
    void skipTo(double ms, boolean planned, Stretch stretch) {
        if (dueMs >= ms) {
            return;
        }
        if (unpaced()) {
            endWait(ms, planned, stretch);
            return;
        }
        long skipped = once() ? 1 : pacer.skipTo(ms);
        if (!planned) {
            loop.unsent(
                    stream,
                    client,
                    skipped * (stream.each() ? stream.taken(stream.topics()) : 1),
                    dueMs,
                    Math.min(ms, stretch.endMs()));
        }
        dueMs = once() ? NEVER : pacer.dueMs();
    }

    /** A publisher without a schedule sends nothing while the broker stalls, so only the time that it waits shows a stall. */
    void endWait(double nowMs, boolean planned, Stretch stretch) {
        if (!planned) {
            loop.stalled(client, dueMs, Math.min(nowMs, stretch.endMs()));
        }
        dueMs = nowMs < stretch.endMs() ? Math.max(dueMs, nowMs) : NEVER;
    }

    /** The time from one of its messages to the next, at the profile's own pace. */
    double gapMs() {
        return Math.max(LEAST_GAP_MS, pacer.gapMs() / (stream.each() ? stream.taken(stream.topics()) : 1));
    }
}
