package org.brokercast.engine.ledger;

/**
 * Messages of one lane that were missing past their deadline, for one reason. Only their number is kept, so that endless
 * loss takes no memory. While their subscription can still get them, they share the fate of the last of them.
 */
final class Overdue {
    final Receipts receipts;
    final Subscription subscription;
    private final Absence reason;
    private final double keepMs;
    private final int stream;
    private final int first;
    private final double firstMs;
    private int end;
    private long count;
    private long nearOwnDelay;
    private double sentMs;
    private double acceptedMs;

    Overdue(Receipts receipts, Subscription subscription, int stream, Batch batch, Absence reason) {
        this.stream = stream;
        this.firstMs = batch.firstMs;
        this.receipts = receipts;
        this.subscription = subscription;
        this.reason = reason;
        this.keepMs = batch.keepMs;
        this.first = batch.first;
    }

    /** Whether more messages, which are missing for a reason, can join these. */
    boolean takes(Subscription other, Batch batch, Absence why, double patienceMs) {
        return other == subscription
                && batch.keepMs == keepMs
                // Messages that expire while they are stored do not share one fate.
                && (why != Absence.STORED
                        || Double.isInfinite(keepMs)
                        || batch.firstMs - firstMs < Subscription.EXPIRY_STEP_MS)
                && why.open() == reason.open()
                && why == absence(patienceMs);
    }

    void add(Batch batch, int missing, boolean nearDelay) {
        end = batch.first + batch.count;
        count += missing;
        nearOwnDelay += nearDelay ? missing : 0;
        sentMs = batch.firstMs;
        acceptedMs = batch.lastMs;
    }

    /** Takes the first copy of a message off, and says whether that is no older than these. */
    boolean arrived(int number) {
        boolean reached = number - first >= 0;
        if (reached && number - end < 0 && count > 0) {
            count--;
        }
        return reached;
    }

    private Absence absence(double patienceMs) {
        return reason.open() ? subscription.absence(sentMs, acceptedMs, keepMs, patienceMs) : reason;
    }

    void addTo(Account whole, double patienceMs) {
        Account account = whole.part(stream, subscription.inbox.terms.group());
        Absence why = absence(patienceMs);
        account.addPassedOver(why == Absence.AWAITED && receipts.window.hasAnyFrom(end) ? count : 0);
        account.add(why, count, !subscription.inbox.terms.slow(), Math.min(count, nearOwnDelay));
    }
}
