package org.brokercast.engine.ledger;

import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToLongFunction;

/** The messages that count and have not arrived, once for each inbox, by the reason. It has a part for each stream and group of receivers. */
public final class Account {
    private final long[] all = new long[Absence.values().length];
    private final long[] timed = new long[all.length];
    private final long[] nearOwnDelay = new long[all.length];
    private final Map<Route, Account> parts = new HashMap<>();
    private long retainedCopies;
    private long retainedMissing;
    private long passedOver;

    /** The index of a stream, and the place of a group that gets it. */
    public record Route(int stream, int receiver) {}

    Account() {}

    Account(Account other) {
        System.arraycopy(other.all, 0, all, 0, all.length);
        System.arraycopy(other.timed, 0, timed, 0, all.length);
        System.arraycopy(other.nearOwnDelay, 0, nearOwnDelay, 0, all.length);
        retainedCopies = other.retainedCopies;
        retainedMissing = other.retainedMissing;
        other.parts.forEach((route, part) -> parts.put(route, new Account(part)));
    }

    Account part(int stream, int receiver) {
        return parts.computeIfAbsent(new Route(stream, receiver), first -> new Account());
    }

    public Map<Route, Account> parts() {
        return Collections.unmodifiableMap(parts);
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

    private long sum(ToLongFunction<Account> figure) {
        return figure.applyAsLong(this)
                + parts.values().stream().mapToLong(figure).sum();
    }

    public long of(Absence why) {
        return sum(each -> each.all[why.ordinal()]);
    }

    /** Those of them whose latency would have counted, which a slow consumer's and a retained copy's do not. */
    public long timed(Absence why) {
        return sum(each -> each.timed[why.ordinal()]);
    }

    /** Those of them that one of our {@link OwnDelays} may have cost. */
    public long nearOwnDelay(Absence why) {
        return sum(each -> each.nearOwnDelay[why.ordinal()]);
    }

    /** Those of the awaited ones that are past their deadline, and that a later message of their lane has overtaken. */
    public long passedOver() {
        return sum(each -> each.passedOver);
    }

    /** All of them, but for the retained messages that a new subscription lacks. */
    public long published() {
        return sum(each -> Arrays.stream(each.all).sum() - each.retainedMissing);
    }

    /** The retained messages that were due to new subscriptions, and came. */
    public long retainedCopies() {
        return sum(each -> each.retainedCopies);
    }
}
