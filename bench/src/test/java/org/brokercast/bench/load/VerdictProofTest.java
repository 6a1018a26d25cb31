package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.function.Predicate;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.EdgeCasesMode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.statistics.Statistics;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Verdict;

/** Generated loads meet generated faults, and every count and verdict is held against what really happened. */
class VerdictProofTest {
    /** Latencies are kept to three digits, and times to a µs. */
    private static final double ROUNDING = 1.002;

    @Provide
    Arbitrary<GeneratedLoad> loads() {
        return GeneratedLoad.any();
    }

    @Property(tries = 2500, seed = "28", edgeCases = EdgeCasesMode.NONE)
    void everyCountAndVerdictIsTrue(@ForAll("loads") GeneratedLoad drawn) {
        LoadResult result = check(drawn);
        Statistics.label("verdict").collect(result.verdict()).coverage(covered -> {
            covered.check(Verdict.HOLDS).percentage(share -> share > 25);
            covered.check(Verdict.FAILS).percentage(share -> share > 20);
            covered.check(Verdict.UNDECIDED).percentage(share -> share < 35);
        });
        Statistics.label("round trips")
                .collect(result.streams().containsKey("ask"))
                .coverage(covered -> covered.check(true).percentage(share -> share > 30));
    }

    static LoadResult check(GeneratedLoad drawn) {
        SimulatedLoad load = drawn.simulated();
        List<Requirement> requirements = drawn.requirementsOf(load.plan());
        LoadResult result = LoadResult.of(load.measure(), load.profile, requirements);
        assertThat(load.truth.breaches).isEmpty();
        countsAreTrue(drawn, load.truth, result);
        lossIsTrue(drawn, load.truth, result);
        StreamProof.countsAreTrue(load, result);
        if (result.verdict() == Verdict.HOLDS) {
            nothingWentWrong(load, result);
            for (Requirement requirement : requirements) {
                if (StreamProof.reallyHolds(requirement, load)) {
                    reallyHolds(requirement, load, result);
                }
            }
        }
        // A request to a client that the load has dropped is answered late, or never.
        if (drawn.healthy() && !(load.drops() > 0 && requirements.toString().contains("roundTrip"))) {
            assertThat(result.verdict()).as("%s", result.requirements()).isNotEqualTo(Verdict.FAILS);
        }
        if (drawn.faults().isEmpty() && !drawn.yaml().matches("(?s).*(drop|inFlight|readRate).*")) {
            assertThat(result.verdict()).as("%s", result.requirements()).isEqualTo(Verdict.HOLDS);
        }
        return result;
    }

    private static <T> long count(List<T> all, Predicate<T> test) {
        return all.stream().filter(test).count();
    }

    private static void countsAreTrue(GeneratedLoad drawn, Truth truth, LoadResult result) {
        List<Truth.Message> sent = truth.sent();
        LoadResult.Troubles troubles = result.troubles();
        assertThat(result.messages().sent()).as("sent").isEqualTo(sent.size());
        assertThat(result.messages().acknowledged())
                .as("acknowledged")
                .isEqualTo(count(sent, each -> each.qos > 0 && each.accepted()));
        assertThat(troubles.refused()).as("refused").isEqualTo(count(sent, each -> each.refused));
        assertThat(troubles.unknown()).as("unknown").isEqualTo(count(sent, each -> !each.refused && !each.accepted()));
        assertThat(result.messages().duplicated()).as("duplicated").isEqualTo(truth.duplicated);
        assertThat(result.messages().outOfOrder()).as("out of order").isEqualTo(truth.outOfOrder);
        assertThat(troubles.damaged()).as("damaged").isEqualTo(truth.damaged);
        assertThat(troubles.misdelivered()).as("misdelivered").isEqualTo(truth.misdelivered);
        assertThat(troubles.downgraded()).as("downgraded").isEqualTo(truth.downgraded);
        assertThat(troubles.connectionsLost()).as("connections lost").isEqualTo(truth.connectionsLost);
        long arrived = count(truth.offers(), Truth.Offer::arrived);
        assertThat(result.messages().delivered() + result.messages().late())
                .as("arrived")
                .isBetween(arrived, arrived + truth.retainedRead);
        long late = count(truth.offers(), offer -> offer.arrived() && offer.latencyMs() > SimulatedLoad.DEADLINE_MS);
        // The time for which the load itself kept a subscriber away makes no message late.
        assertThat(result.messages().late()).as("late").isBetween(drawn.yaml().contains("drop") ? 0 : late, late);
    }

    private static long owedAndWithheld(Truth truth) {
        return count(truth.offers(), truth::owedAndWithheld);
    }

    private static void lossIsTrue(GeneratedLoad drawn, Truth truth, LoadResult result) {
        List<Truth.Offer> missing = truth.offers().stream()
                .filter(offer -> offer.message().accepted() && !offer.arrived())
                .toList();
        if (!truth.subscriberLeft) {
            assertThat(result.messages().lost() + result.messages().unsettled())
                    .as("lost or unsettled")
                    .isEqualTo(missing.size());
            assertThat(result.troubles().excused() + result.messages().missedWhileAway())
                    .isZero();
            return;
        }
        assertThat(result.messages().lost()
                        + result.messages().unsettled()
                        + result.troubles().excused())
                .as("lost, unsettled or excused")
                .isGreaterThanOrEqualTo(owedAndWithheld(truth));
        // A broker that is killed loses its sessions, and one that stays frozen keeps all that it has.
        if (!drawn.has(Fault.Kind.KILL) && !drawn.has(Fault.Kind.FREEZE)) {
            assertThat(result.messages().lost())
                    .as("lost")
                    .isLessThanOrEqualTo(truth.retainedWithheld
                            + count(
                                    missing,
                                    offer -> !offer.message().routed
                                            || offer.message().withheld.contains(offer.inbox())));
        }
    }

    private static void nothingWentWrong(SimulatedLoad load, LoadResult result) {
        Truth truth = load.truth;
        assertThat(List.of(
                        truth.damaged,
                        truth.misdelivered,
                        truth.downgraded,
                        truth.connectionsLost,
                        result.messages().unsent()))
                .containsOnly(0L);
        assertThat(truth.sent()).allMatch(message -> message.accepted() || message.refused);
    }

    private static void reallyHolds(Requirement requirement, SimulatedLoad load, LoadResult result) {
        Truth truth = load.truth;
        if (requirement instanceof Requirement.Amount amount) {
            long count =
                    switch (amount.count()) {
                        case LOST -> owedAndWithheld(truth);
                        case LATE -> result.messages().late();
                        case DUPLICATED -> truth.duplicated;
                        case OUT_OF_ORDER -> truth.outOfOrder;
                        default -> count(truth.sent(), message -> message.refused);
                    };
            long all = amount.count().ofDeliveries()
                    ? truth.offers().size() + truth.retainedRead + truth.retainedWithheld
                    : truth.sent().size();
            assertThat((double) count).as(amount.text()).isLessThanOrEqualTo(amount.limit() * all);
        } else if (requirement instanceof Requirement.Percentile percentile) {
            reallyHolds(percentile, load);
        } else {
            reallyRecovers(load);
        }
    }

    private static void reallyHolds(Requirement.Percentile requirement, SimulatedLoad load) {
        Truth truth = load.truth;
        LoadLatency kind = requirement.kindIn(load.plan().profile());
        // A message for a dropped subscriber may wait for as long as the load keeps that away.
        double limitMs = ROUNDING * requirement.limitMs()
                + (kind == LoadLatency.DELIVERY && truth.subscriberLeft ? 300 * load.drops() : 0);
        List<Double> latencies =
                switch (kind) {
                    default -> truth.connectMs;
                    case ACKNOWLEDGEMENT ->
                        truth.sent().stream()
                                .filter(each -> each.qos > 0)
                                .map(each -> each.accepted()
                                        ? each.acknowledgedMs - each.plannedMs
                                        : Double.POSITIVE_INFINITY)
                                .toList();
                    case DELIVERY ->
                        truth.offers().stream()
                                .map(offer -> offer.arrived() ? offer.latencyMs() : 0)
                                .toList();
                };
        long slow = count(latencies, ms -> ms > limitMs) + (kind == LoadLatency.DELIVERY ? owedAndWithheld(truth) : 0);
        assertThat((double) slow)
                .as(requirement.text())
                .isLessThanOrEqualTo((1 - requirement.share()) * latencies.size() + 1e-6);
    }

    /** A broker has not recovered in 2 s that drops or freezes from just after the first event until 3 s after it. */
    private static void reallyRecovers(SimulatedLoad load) {
        double eventMs = load.drops() > 0 ? 1000 : 2000;
        assertThat(load.faults)
                .noneMatch(fault ->
                        (fault.kind() == Fault.Kind.FREEZE || (fault.kind() == Fault.Kind.DROP && fault.share() > 0.5))
                                && fault.atMs() >= 1000
                                && fault.atMs() <= eventMs + 1000
                                && fault.atMs() + fault.forMs() >= eventMs + 3000);
    }
}
