package org.brokercast.engine.tally;

import java.util.List;
import org.brokercast.engine.ledger.Absence;
import org.brokercast.engine.ledger.Account;
import org.brokercast.model.Units;
import org.brokercast.model.workload.MessageStream;

/** Turns the deliveries that did not come into the counts of a load. */
public final class MissingDeliveries {
    private MissingDeliveries() {}

    /** Enters a ledger's account. What is still awaited is lost if the broker has fallen {@code silent}, or has passed it over. Wills stay out of the total. */
    public static void enter(Account account, List<MessageStream> streams, boolean silent, Tally tally) {
        account.parts().forEach((route, part) -> {
            enter(part, silent, tally.part(route.stream(), route.receiver()));
            if (!streams.get(route.stream()).will()) {
                enter(part, silent, tally);
            }
        });
    }

    private static void enter(Account account, boolean silent, Tally tally) {
        add(account, Absence.LOST, Tally.Count.LOST, tally);
        add(account, Absence.AWAITED, silent ? Tally.Count.LOST : Tally.Count.UNSETTLED, tally);
        if (!silent) {
            tally.add(Tally.Count.UNSETTLED, -account.passedOver());
            tally.add(
                    Tally.Count.LOST,
                    account.passedOver(),
                    Math.min(account.passedOver(), account.nearOwnDelay(Absence.AWAITED)));
        }
        add(account, Absence.STORED, Tally.Count.UNSETTLED, tally);
        add(account, Absence.EXCUSED, Tally.Count.EXCUSED, tally);
        add(account, Absence.NOT_DUE, Tally.Count.MISSED_WHILE_AWAY, tally);
        add(account, Absence.UNKNOWN, Tally.Count.MISSING_UNKNOWN, tally);
        for (Absence why : List.of(Absence.LOST, Absence.AWAITED, Absence.REFUSED)) {
            tally.add(
                    Tally.Count.NEVER_TIMED,
                    account.timed(why),
                    Math.min(account.timed(why), account.nearOwnDelay(why)));
        }
        for (Absence why : List.of(Absence.STORED, Absence.EXCUSED, Absence.UNKNOWN)) {
            tally.add(Tally.Count.UNTIMED, account.timed(why));
        }
        tally.add(Tally.Count.OFFERED_UNACCEPTED, -account.of(Absence.REFUSED) - account.of(Absence.UNKNOWN));
        tally.add(Tally.Count.RETAINED, account.retainedCopies());
        tally.add(Tally.Count.MISSING, account.published());
    }

    private static void add(Account account, Absence why, Tally.Count count, Tally tally) {
        tally.add(count, account.of(why), account.nearOwnDelay(why));
    }

    /**
     * Enters what no worker's ledger could explain, because it went from one worker to another. Only the number of those
     * is known, and not even that where subscriptions change. They are lost as far as nothing else can account for them.
     *
     * @param total of all workers
     * @param silent whether every worker finished, and the broker had fallen silent for each
     */
    public static void enterCrossing(Tally total, LoadPlan plan, boolean silent) {
        if (plan.profile().changesSubscriptions()) {
            return;
        }
        for (MessageStream stream : plan.roster().streams()) {
            if (!stream.will()) {
                // Without a stamp, a message from another worker is not even recognised.
                Tally missing = crossing(
                        total.sum((index, group) -> index == stream.index()), total, plan, silent, stream.stamped());
                total.add(missing);
                total.part(stream.index(), Tally.NONE).add(missing);
            }
        }
    }

    private static Tally crossing(Tally stream, Tally total, LoadPlan plan, boolean silent, boolean stamped) {
        long missing =
                Math.max(0, stream.get(Tally.Count.OFFERED) - stream.arrived() - stream.get(Tally.Count.MISSING));
        long unaccepted = Math.min(missing, stream.get(Tally.Count.OFFERED_UNACCEPTED));
        long accepted = missing - unaccepted;
        boolean away = total.get(Tally.Count.ABSENCES) > 0;
        double disturbed = (double) total.get(Tally.Count.DISTURBED_MICROS) / 1000 / Units.toMs(plan.duration());
        long own = Math.min(accepted, (long) Math.ceil(disturbed * (double) stream.get(Tally.Count.OFFERED)));
        boolean timed = !away && stamped && plan.profile().groups().stream().allMatch(Lanes::timed);
        Tally counts = new Tally();
        counts.add(
                !silent || !stamped ? Tally.Count.UNSETTLED : away ? Tally.Count.EXCUSED : Tally.Count.LOST,
                accepted,
                own);
        counts.add(timed ? Tally.Count.NEVER_TIMED : Tally.Count.UNTIMED, accepted, own);
        counts.add(Tally.Count.MISSING_UNKNOWN, unaccepted);
        counts.add(Tally.Count.UNTIMED, unaccepted);
        return counts;
    }
}
