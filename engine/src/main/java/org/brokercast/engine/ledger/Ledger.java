package org.brokercast.engine.ledger;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.function.Consumer;
import org.brokercast.model.workload.Topics;
import org.jspecify.annotations.Nullable;

/**
 * Accounts for every message. A publish is accepted, refused, or of unknown fate. An accepted message is due to an
 * inbox within the lifetime of its subscription, or of its kept session.
 *
 * <p>Messages are numbered within <em>lanes</em>, each of which goes to one topic. Topics and filters are the
 * addresses of {@link Topics}. Every call names its time, in ms on any one clock. A lane that sends nothing here is
 * another worker's: its copies are told apart, but what is missing of it is not known.
 *
 * <p>Any thread may call it. Its locks are taken in this order: a lane's log, the ledger, an inbox.
 */
public final class Ledger {
    /** No message is called lost because its subscriber waited less than this. */
    private static final double LEAST_PATIENCE_MS = 500;

    /** Nor because it waited less than so many times the slowest delivery that was seen. */
    private static final int PATIENCE_IN_DELIVERIES = 4;

    /** Messages are written off this much later than they could be, and so many at a time. */
    private static final double WRITE_OFF_SLACK = 1.25;

    private static final double MEMORY_PAST_DEADLINES_MS = 60_000;

    public final OwnDelays ownDelays = new OwnDelays();

    private final Topics topics;
    private final LaneBook book;
    private final double deadlineMs;
    private final double memoryMs;
    private final AtomicReferenceArray<SentLog> logs;
    private final Map<Integer, List<Subscription>> subscriptionsByFilter = new HashMap<>();
    private final Set<Overdue> overdue = new LinkedHashSet<>();

    /** By the index of their stream. */
    private final Map<Integer, RetainedCopies> retained = new HashMap<>();

    private final Account writtenOff = new Account();
    private final DoubleAccumulator slowestMs = new DoubleAccumulator(Math::max, -1);
    private volatile double edgeMs = Double.NEGATIVE_INFINITY;

    public Ledger(Topics topics, int lanes, LaneBook book, double deadlineMs) {
        this.topics = topics;
        this.book = book;
        this.deadlineMs = deadlineMs;
        this.memoryMs = 4 * deadlineMs + MEMORY_PAST_DEADLINES_MS;
        this.logs = new AtomicReferenceArray<>(lanes);
    }

    /** An inbox asks for a filter. It may get messages from now on, but none is due until it is {@link #listening}. */
    public synchronized void subscribing(Inbox inbox, int filter, double atMs) {
        Subscription known = inbox.subscriptions.get(filter);
        if (known == null || known.endedMs <= atMs) {
            Subscription subscription = new Subscription(inbox, filter, atMs);
            edgeMs = Math.max(edgeMs, atMs);
            synchronized (inbox) {
                inbox.subscriptions.put(filter, subscription);
            }
            subscriptionsByFilter
                    .computeIfAbsent(filter, none -> new ArrayList<>(1))
                    .add(subscription);
        }
    }

    /** The SUBSCRIBE that goes out now is due the retained messages of its filter. */
    public synchronized void claimRetained(Inbox inbox, int filter, double atMs) {
        retained.values()
                .forEach(copies -> copies.asked(Objects.requireNonNull(inbox.subscriptions.get(filter)), atMs));
    }

    /** One of the inbox's clients has its SUBACK, or has resumed its session. */
    public void listening(Inbox inbox, int filter, double atMs) {
        change(inbox, filter, atMs, subscription -> {
            subscription.listening(atMs);
            retained.values().forEach(copies -> copies.granted(subscription, atMs));
            inbox.backMs = Math.min(inbox.backMs, atMs);
        });
    }

    /** One of them is going to lose its connection. What is sent from now on is due to a kept session alone. */
    public void leaving(Inbox inbox, int filter, double atMs) {
        change(inbox, filter, atMs, subscription -> subscription.leaving(atMs));
    }

    /** The one that was {@link #leaving} has lost its connection, which was last known to work at {@code heardMs}. */
    public void left(Inbox inbox, int filter, double atMs, double heardMs) {
        change(inbox, filter, atMs, subscription -> subscription.left(atMs, heardMs));
        inbox.backMs = Double.POSITIVE_INFINITY;
    }

    /** The inbox unsubscribes, or gives its session up. */
    public void ended(Inbox inbox, int filter, double atMs) {
        change(inbox, filter, atMs, subscription -> subscription.end(atMs));
    }

    /** The same for all its filters. */
    public synchronized void ended(Inbox inbox, double atMs) {
        inbox.subscriptions.keySet().forEach(filter -> ended(inbox, filter, atMs));
    }

    private synchronized void change(Inbox inbox, int filter, double atMs, Consumer<Subscription> change) {
        Subscription subscription = inbox.subscriptions.get(filter);
        if (subscription != null && subscription.endedMs > atMs) {
            edgeMs = Math.max(edgeMs, atMs);
            change.accept(subscription);
        }
    }

    /**
     * Enters a publish, which must be {@link #answered} once, and returns its number. One thread sends for a lane.
     *
     * @param counts whether the account is to hold it, as it does not hold a warm-up
     */
    public int sent(int lane, double atMs, int qos, boolean counts) {
        SentLog log = logs.get(lane);
        if (log == null) {
            logs.compareAndSet(lane, null, new SentLog());
            log = logs.get(lane);
        }
        synchronized (log) {
            if (log.hasSettledBefore(atMs - WRITE_OFF_SLACK * deadlineMs)) {
                writeOff(lane, log, atMs);
            }
            return log.add(atMs, edgeMs, counts, keepMs(lane, qos));
        }
    }

    private double keepMs(int lane, int qos) {
        return qos > 0 ? book.expiryMsOf(lane) : 0;
    }

    public void answered(int lane, int number, Acceptance answer, double atMs) {
        SentLog log = logs.get(lane);
        synchronized (log) {
            log.batchOf(number).answer(number, answer, atMs);
        }
    }

    /** The broker has acknowledged a retained message on a lane's topic, which has this name. */
    public synchronized void retained(int lane, String name, double atMs) {
        if (retained.values().stream().noneMatch(copies -> copies.holds(name))) {
            retained.computeIfAbsent(book.streamIndexOf(lane), stream -> new RetainedCopies(topics, stream))
                    .stored(book.topicOf(lane), name, atMs);
        }
    }

    /** An undamaged copy of a message has come. It allocates nothing for a lane that the inbox has heard before. */
    public Arrival arrived(Inbox inbox, int lane, int number, double sentMs, double atMs) {
        synchronized (inbox) {
            Receipts receipts = inbox.receipts.get(lane);
            if (receipts == null && subscriptionOf(inbox, lane) == null) {
                return Arrival.MISDELIVERED;
            }
            receipts = receipts == null ? receiptsOf(inbox, lane) : receipts;
            Arrival arrival = receipts.window.add(number);
            if (arrival.delivers()) {
                SentLog log = logs.get(lane);
                receipts.window.forgetOld(atMs, memoryMs, log == null ? number : log.oldest);
                receipts.delivered(number);
                if (!inbox.terms.slow()) {
                    slowestMs.accumulate(inbox.waitedMs(sentMs, atMs));
                }
            }
            return arrival;
        }
    }

    /** The broker has sent the retained message of a topic, as it does for a new subscription. */
    public synchronized void retainedCopy(Inbox inbox, String name) {
        retained.values().forEach(copies -> copies.arrived(inbox, name));
    }

    /** Whether an inbox can still expect a message that was sent at a time. */
    synchronized boolean awaits(Inbox inbox, int lane, double sentMs, int qos) {
        Subscription subscription = subscriptionOf(inbox, lane);
        return subscription != null
                && subscription
                        .absence(sentMs, sentMs, keepMs(lane, qos), patienceMs())
                        .open();
    }

    private @Nullable Subscription subscriptionOf(Inbox inbox, int lane) {
        int topic = book.topicOf(lane);
        int filter = topic;
        while (filter >= 0 && !inbox.subscriptions.containsKey(filter)) {
            filter = topics.nextMatch(topic, filter);
        }
        return inbox.subscriptions.get(filter);
    }

    private Receipts receiptsOf(Inbox inbox, int lane) {
        Receipts receipts = inbox.receipts.get(lane);
        if (receipts == null) {
            SentLog log = logs.get(lane);
            receipts = new Receipts(log == null ? 0 : log.oldest);
            inbox.receipts.put(lane, receipts);
        }
        return receipts;
    }

    /** The longest that a listening subscriber has waited for a message that came; below 0 where none has. */
    public double slowestMs() {
        return slowestMs.get();
    }

    /** Forgets how slow deliveries were so far, as after a warm-up. */
    public void forgetSlowest() {
        slowestMs.reset();
    }

    /** A subscriber that leaves without a message for which it has waited longer than this has lost it. */
    private double patienceMs() {
        return slowestMs() < 0
                ? deadlineMs
                : Math.min(deadlineMs, Math.max(LEAST_PATIENCE_MS, PATIENCE_IN_DELIVERIES * slowestMs()));
    }

    /** Moves a lane's messages that are past their deadline out of its log, and into counts. */
    private void writeOff(int lane, SentLog log, double nowMs) {
        List<Batch> old = log.settledBefore(nowMs - deadlineMs);
        if (!old.isEmpty()) {
            synchronized (this) {
                enter(lane, old, writtenOff, true);
            }
            log.remove(old);
        }
    }

    /** Adds what is missing of some batches to an account. Where they go {@code forGood}, it is kept as {@link Overdue}. */
    private void enter(int lane, List<Batch> batches, Account account, boolean forGood) {
        int topic = book.topicOf(lane);
        for (int filter = topic; filter >= 0; filter = topics.nextMatch(topic, filter)) {
            for (Subscription subscription : subscriptionsByFilter.getOrDefault(filter, List.of())) {
                List<Batch> meanwhile = batches.subList(
                        SentLog.leading(batches, batch -> batch.firstMs < subscription.askedMs),
                        SentLog.leading(batches, batch -> batch.firstMs < subscription.endedMs));
                synchronized (subscription.inbox) {
                    if (!meanwhile.isEmpty() && lacksAny(subscription.inbox, lane, meanwhile)) {
                        meanwhile.forEach(batch -> enter(subscription, lane, batch, account, forGood));
                    }
                }
            }
        }
    }

    /** One look settles all batches of a healthy lane, which keeps the thread that writes them off on time. */
    private boolean lacksAny(Inbox inbox, int lane, List<Batch> batches) {
        int first = batches.get(0).first;
        Batch last = batches.get(batches.size() - 1);
        return receiptsOf(inbox, lane).window.missing(first, last.first + last.count - first) > 0;
    }

    private void enter(Subscription subscription, int lane, Batch batch, Account whole, boolean forGood) {
        Receipts receipts = receiptsOf(subscription.inbox, lane);
        int missing = receipts.window.missing(batch.first, batch.count);
        if (missing == 0 || !batch.counts) {
            return;
        }
        int stream = book.streamIndexOf(lane);
        Account account = whole.part(stream, subscription.inbox.terms.group());
        boolean timed = !subscription.inbox.terms.slow();
        // Where the time of acceptance is that of several messages, it proves nothing about each.
        Absence why = subscription.absence(batch.firstMs, batch.lastMs, batch.keepMs, patienceMs());
        Absence atOnce = subscription.absence(batch.firstMs, batch.firstMs, batch.keepMs, patienceMs());
        why = why == Absence.NOT_DUE && atOnce != why && batch.count > 1 ? Absence.EXCUSED : why;
        for (Map.Entry<Integer, Acceptance> exception : batch.exceptions.entrySet()) {
            if (why != Absence.NOT_DUE && !receipts.window.has(exception.getKey())) {
                missing--;
                account.add(
                        exception.getValue() == Acceptance.REFUSED ? Absence.REFUSED : Absence.UNKNOWN, 1, timed, 0);
            }
        }
        boolean nearDelay = ownDelays.within(batch.firstMs, Math.nextUp(batch.lastMs)) > 0;
        if (forGood) {
            overdueOf(receipts, subscription, stream, batch, why).add(batch, missing, nearDelay);
        } else {
            account.add(why, missing, timed, nearDelay ? missing : 0);
        }
    }

    private Overdue overdueOf(Receipts receipts, Subscription subscription, int stream, Batch batch, Absence why) {
        Overdue last = receipts.overdue.isEmpty() ? null : receipts.overdue.get(receipts.overdue.size() - 1);
        if (last == null || !last.takes(subscription, batch, why, patienceMs())) {
            last = new Overdue(receipts, subscription, stream, batch, why);
            receipts.overdue.add(last);
            overdue.add(last);
        }
        return last;
    }

    /** Forgets the subscriptions that ended long ago. Where they come and go, call it about once a deadline. */
    public void forgetOld(double nowMs) {
        double neededMs = nowMs - deadlineMs;
        for (int lane = 0; lane < logs.length(); lane++) {
            SentLog log = logs.get(lane);
            if (log != null) {
                synchronized (log) {
                    writeOff(lane, log, nowMs);
                    neededMs = log.batches().isEmpty()
                            ? neededMs
                            : Math.min(neededMs, log.batches().get(0).firstMs);
                }
            }
        }
        forgetEndedBefore(neededMs);
    }

    private synchronized void forgetEndedBefore(double ms) {
        subscriptionsByFilter.values().forEach(all -> all.removeIf(subscription -> subscription.endedMs < ms));
        subscriptionsByFilter.values().removeIf(List::isEmpty);
        for (Overdue each : List.copyOf(overdue)) {
            if (each.subscription.endedMs < ms) {
                synchronized (each.subscription.inbox) {
                    each.addTo(writtenOff, patienceMs());
                    each.receipts.overdue.remove(each);
                }
                overdue.remove(each);
            }
        }
        retained.values().forEach(copies -> copies.writeOff(ms, writtenOff, patienceMs(), ownDelays));
    }

    private void add(Overdue each, Account account) {
        synchronized (each.subscription.inbox) {
            each.addTo(account, patienceMs());
        }
    }

    /** What is missing now. Call it while nothing is sent. A publish without an answer so far counts as accepted. */
    public Account account() {
        Account account;
        synchronized (this) {
            account = new Account(writtenOff);
            overdue.forEach(each -> add(each, account));
            retained.values().forEach(copies -> copies.addTo(account, patienceMs(), ownDelays));
        }
        for (int lane = 0; lane < logs.length(); lane++) {
            SentLog log = logs.get(lane);
            if (log != null) {
                synchronized (log) {
                    synchronized (this) {
                        enter(lane, log.batches(), account, false);
                    }
                }
            }
        }
        return account;
    }

    /** How many batches, subscriptions and counts of overdue messages it holds. */
    public synchronized long remembered() {
        long batches = 0;
        for (int lane = 0; lane < logs.length(); lane++) {
            batches += logs.get(lane) == null ? 0 : logs.get(lane).batches().size();
        }
        return batches
                + overdue.size()
                + subscriptionsByFilter.values().stream().mapToLong(List::size).sum();
    }
}
