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
import java.util.function.IntUnaryOperator;
import org.brokercast.model.workload.Topics;

/**
 * Accounts for every message. A publish is accepted, refused, or of unknown fate. An accepted message is due to an
 * inbox within the lifetime of its subscription, or of its kept session.
 *
 * <p>Messages are numbered within <em>streams</em>, each of which goes to one topic. Topics and filters are the
 * addresses of {@link Topics}. Every call names its time, in ms on any one clock. A stream that sends nothing here is
 * another worker's: its copies are told apart, but what is missing of it is not known.
 *
 * <p>Any thread may call it. Its locks are taken in this order: a stream's log, the ledger, an inbox.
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
    private final IntUnaryOperator topicOfStream;
    private final double deadlineMs;
    private final double memoryMs;
    private final AtomicReferenceArray<SentLog> logs;
    private final Map<Integer, List<Subscription>> subscriptionsByFilter = new HashMap<>();
    private final Set<Overdue> overdue = new LinkedHashSet<>();
    private final RetainedCopies retained;
    private final Account writtenOff = new Account();
    private final DoubleAccumulator slowestMs = new DoubleAccumulator(Math::max, -1);
    private volatile double edgeMs = Double.NEGATIVE_INFINITY;

    public Ledger(Topics topics, int streams, IntUnaryOperator topicOfStream, double deadlineMs) {
        this.topics = topics;
        this.topicOfStream = topicOfStream;
        this.deadlineMs = deadlineMs;
        this.memoryMs = 4 * deadlineMs + MEMORY_PAST_DEADLINES_MS;
        this.logs = new AtomicReferenceArray<>(streams);
        this.retained = new RetainedCopies(topics);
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
        retained.asked(Objects.requireNonNull(inbox.subscriptions.get(filter)), atMs);
    }

    /** One of the inbox's clients has its SUBACK, or has resumed its session. */
    public void listening(Inbox inbox, int filter, double atMs) {
        change(inbox, filter, atMs, subscription -> {
            subscription.listening(atMs);
            retained.granted(subscription, atMs);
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
     * Enters a publish, which must be {@link #answered} once, and returns its number. One thread sends for a stream.
     *
     * @param counts whether the account is to hold it, as it does not hold a warm-up
     */
    public int sent(int stream, double atMs, int qos, boolean counts) {
        SentLog log = logs.get(stream);
        if (log == null) {
            logs.compareAndSet(stream, null, new SentLog());
            log = logs.get(stream);
        }
        synchronized (log) {
            if (log.hasSettledBefore(atMs - WRITE_OFF_SLACK * deadlineMs)) {
                writeOff(stream, log, atMs);
            }
            return log.add(atMs, edgeMs, counts, qos > 0);
        }
    }

    public void answered(int stream, int number, Acceptance answer, double atMs) {
        SentLog log = logs.get(stream);
        synchronized (log) {
            log.batchOf(number).answer(number, answer, atMs);
        }
    }

    /** The broker has acknowledged a retained message on a stream's topic, which has this name. */
    public synchronized void retained(int stream, String name, double atMs) {
        retained.stored(topicOfStream.applyAsInt(stream), name, atMs);
    }

    /** An undamaged copy of a message has come. It allocates nothing for a stream that the inbox has heard before. */
    public Arrival arrived(Inbox inbox, int stream, int number, double sentMs, double atMs) {
        synchronized (inbox) {
            Receipts receipts = inbox.receipts.get(stream);
            if (receipts == null && !askedFor(inbox, topicOfStream.applyAsInt(stream))) {
                return Arrival.MISDELIVERED;
            }
            receipts = receipts == null ? receiptsOf(inbox, stream) : receipts;
            Arrival arrival = receipts.window.add(number);
            if (arrival.delivers()) {
                SentLog log = logs.get(stream);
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
        retained.arrived(inbox, name);
    }

    private boolean askedFor(Inbox inbox, int topic) {
        int filter = topic;
        while (filter >= 0 && !inbox.subscriptions.containsKey(filter)) {
            filter = topics.nextMatch(topic, filter);
        }
        return filter >= 0;
    }

    private Receipts receiptsOf(Inbox inbox, int stream) {
        Receipts receipts = inbox.receipts.get(stream);
        if (receipts == null) {
            SentLog log = logs.get(stream);
            receipts = new Receipts(log == null ? 0 : log.oldest);
            inbox.receipts.put(stream, receipts);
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

    /** Moves a stream's messages that are past their deadline out of its log, and into counts. */
    private void writeOff(int stream, SentLog log, double nowMs) {
        List<Batch> old = log.settledBefore(nowMs - deadlineMs);
        if (!old.isEmpty()) {
            synchronized (this) {
                enter(stream, old, writtenOff, true);
            }
            log.remove(old);
        }
    }

    /** Adds what is missing of some batches to an account. Where they go {@code forGood}, it is kept as {@link Overdue}. */
    private void enter(int stream, List<Batch> batches, Account account, boolean forGood) {
        int topic = topicOfStream.applyAsInt(stream);
        for (int filter = topic; filter >= 0; filter = topics.nextMatch(topic, filter)) {
            for (Subscription subscription : subscriptionsByFilter.getOrDefault(filter, List.of())) {
                List<Batch> meanwhile = batches.subList(
                        SentLog.leading(batches, batch -> batch.firstMs < subscription.askedMs),
                        SentLog.leading(batches, batch -> batch.firstMs < subscription.endedMs));
                synchronized (subscription.inbox) {
                    if (!meanwhile.isEmpty() && lacksAny(subscription.inbox, stream, meanwhile)) {
                        meanwhile.forEach(batch -> enter(subscription, stream, batch, account, forGood));
                    }
                }
            }
        }
    }

    /** One look settles all batches of a healthy stream, which keeps the thread that writes them off on time. */
    private boolean lacksAny(Inbox inbox, int stream, List<Batch> batches) {
        int first = batches.get(0).first;
        Batch last = batches.get(batches.size() - 1);
        return receiptsOf(inbox, stream).window.missing(first, last.first + last.count - first) > 0;
    }

    private void enter(Subscription subscription, int stream, Batch batch, Account account, boolean forGood) {
        Receipts receipts = receiptsOf(subscription.inbox, stream);
        int missing = receipts.window.missing(batch.first, batch.count);
        if (missing == 0 || !batch.counts) {
            return;
        }
        boolean timed = !subscription.inbox.terms.slow();
        // Where the time of acceptance is that of several messages, it proves nothing about each.
        Absence why = subscription.absence(batch.firstMs, batch.lastMs, batch.storable, patienceMs());
        Absence atOnce = subscription.absence(batch.firstMs, batch.firstMs, batch.storable, patienceMs());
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
            overdueOf(receipts, subscription, batch, why).add(batch, missing, nearDelay);
        } else {
            account.add(why, missing, timed, nearDelay ? missing : 0);
        }
    }

    private Overdue overdueOf(Receipts receipts, Subscription subscription, Batch batch, Absence why) {
        Overdue last = receipts.overdue.isEmpty() ? null : receipts.overdue.get(receipts.overdue.size() - 1);
        if (last == null || !last.takes(subscription, batch, why, patienceMs())) {
            last = new Overdue(receipts, subscription, batch, why);
            receipts.overdue.add(last);
            overdue.add(last);
        }
        return last;
    }

    /** Forgets the subscriptions that ended long ago. Where they come and go, call it about once a deadline. */
    public void forgetOld(double nowMs) {
        double neededMs = nowMs - deadlineMs;
        for (int stream = 0; stream < logs.length(); stream++) {
            SentLog log = logs.get(stream);
            if (log != null) {
                synchronized (log) {
                    writeOff(stream, log, nowMs);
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
        retained.writeOff(ms, writtenOff, patienceMs(), ownDelays);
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
            retained.addTo(account, patienceMs(), ownDelays);
        }
        for (int stream = 0; stream < logs.length(); stream++) {
            SentLog log = logs.get(stream);
            if (log != null) {
                synchronized (log) {
                    synchronized (this) {
                        enter(stream, log.batches(), account, false);
                    }
                }
            }
        }
        return account;
    }

    /** How many batches, subscriptions and counts of overdue messages it holds. */
    public synchronized long remembered() {
        long batches = 0;
        for (int stream = 0; stream < logs.length(); stream++) {
            batches += logs.get(stream) == null ? 0 : logs.get(stream).batches().size();
        }
        return batches
                + overdue.size()
                + subscriptionsByFilter.values().stream().mapToLong(List::size).sum();
    }
}
