package org.brokercast.engine.ledger;

/**
 * Messages of one stream that were missing past their deadline, for one reason. Only their number is kept, so that endless
 * loss takes no memory. While their subscription can still get them, they share the fate of the last of them.
 */
final class Overdue {
    final Receipts receipts;
    final Subscription subscription;
    private final Absence reason;
    private final boolean storable;
    private final int first;
    private int end;
    private long count;
    private long nearOwnDelay;
    private double sentMs;
    private double acceptedMs;

    Overdue(Receipts receipts, Subscription subscription, Batch batch, Absence reason) {
        this.receipts = receipts;
        this.subscription = subscription;
        this.reason = reason;
        this.storable = batch.storable;
        this.first = batch.first;
    }

    /** Whether more messages, which are missing for a reason, can join these. */
    boolean takes(Subscription other, Batch batch, Absence why, double patienceMs) {
        return other == subscription
                && batch.storable == storable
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
        return reason.open() ? subscription.absence(sentMs, acceptedMs, storable, patienceMs) : reason;
    }

    void addTo(Account account, double patienceMs) {
        Absence why = absence(patienceMs);
        account.addPassedOver(why == Absence.AWAITED && receipts.window.hasAnyFrom(end) ? count : 0);
        account.add(why, count, !subscription.inbox.terms.slow(), Math.min(count, nearOwnDelay));
    }
}
