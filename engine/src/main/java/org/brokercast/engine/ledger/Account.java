package org.brokercast.engine.ledger;

import java.util.Arrays;

/** The messages that count and have not arrived, once for each inbox, by the reason. */
public final class Account {
    private final long[] all = new long[Absence.values().length];
    private final long[] timed = new long[all.length];
    private final long[] nearOwnDelay = new long[all.length];
    private long retainedCopies;
    private long retainedMissing;
    private long passedOver;

    Account() {}

    Account(Account other) {
        System.arraycopy(other.all, 0, all, 0, all.length);
        System.arraycopy(other.timed, 0, timed, 0, all.length);
        System.arraycopy(other.nearOwnDelay, 0, nearOwnDelay, 0, all.length);
        retainedCopies = other.retainedCopies;
        retainedMissing = other.retainedMissing;
    }

    void add(Absence why, long count, boolean wouldBeTimed, long nearDelay) {
        all[why.ordinal()] += count;
        timed[why.ordinal()] += wouldBeTimed ? count : 0;
        nearOwnDelay[why.ordinal()] += nearDelay;
    }

    void addRetained(Absence why, long count, long nearDelay) {
        add(why, count, false, nearDelay);
        retainedMissing += count;
    }

    void addPassedOver(long count) {
        passedOver += count;
    }

    void addRetainedCopies(long count) {
        retainedCopies += count;
    }

    public long of(Absence why) {
        return all[why.ordinal()];
    }

    /** Those of them whose latency would have counted, which a slow consumer's and a retained copy's do not. */
    public long timed(Absence why) {
        return timed[why.ordinal()];
    }

    /** Those of them that one of our {@link OwnDelays} may have cost. */
    public long nearOwnDelay(Absence why) {
        return nearOwnDelay[why.ordinal()];
    }

    /** Those of the awaited ones that are past their deadline, and that a later message of their stream has overtaken. */
    public long passedOver() {
        return passedOver;
    }

    /** All of them, but for the retained messages that a new subscription lacks. */
    public long published() {
        return Arrays.stream(all).sum() - retainedMissing;
    }

    /** The retained messages that were due to new subscriptions, and came. */
    public long retainedCopies() {
        return retainedCopies;
    }
}
