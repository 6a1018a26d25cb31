package org.brokercast.app.campaign.results;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.CellSteps;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.Findings;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Scope;

/** Finds the brokers that cannot be chosen, because they do not carry the fleet, or would win by doing less than their rivals. */
final class Exclusions {
    /** In standard errors. A miss by less may be chance, and must not decide between equal brokers. */
    private static final double CLEARLY = 3;

    private static final double SESSIONS_IN_A_STALL = 4;

    private Exclusions() {}

    /** By broker, the reason as whole sentences that begin with its name. */
    static Map<String, String> from(Ranking ranking, Campaign campaign, List<CellResult> cells, List<Joined> joined) {
        List<Figure> speeds = ranking.figures().stream()
                .map(Ranking.Line::figure)
                .filter(Figure::timesOperations)
                .toList();
        Figure speed = speeds.isEmpty()
                ? Figure.ALL.stream()
                        .filter(Figure::timesOperations)
                        .findFirst()
                        .orElseThrow()
                : speeds.get(0);
        int bestQos = ranking.brokers().stream()
                .mapToInt(broker -> qos(CellResult.repeats(cells, broker, ranking.cap())))
                .max()
                .orElse(0);
        Map<String, String> reasons = new LinkedHashMap<>();
        for (String broker : ranking.brokers()) {
            List<CellResult> repeats = CellResult.repeats(cells, broker, ranking.cap());
            long thin = repeats.stream().filter(speed::thinIn).count();
            if (qos(repeats) < bestQos) {
                reasons.put(
                        broker,
                        broker + " is left out of the choice, because it allows only QoS " + qos(repeats)
                                + " where the profile asks for QoS "
                                + campaign.profile().highestQos() + ".");
            } else if (thin > 0) {
                reasons.put(
                        broker,
                        broker + " is left out of the choice, because it ran too few operations to tell its speed in "
                                + thin + " of " + Units.counted(repeats.size(), "run")
                                + ". Raise --duration, or the cap.");
            }
            fleetToCarry(campaign)
                    .flatMap(rank -> overloaded(broker, rank, repeats).stream())
                    .forEach(why -> reasons.putIfAbsent(broker, why));
            joined.stream()
                    .filter(other -> other.broker().equals(broker))
                    .flatMap(other -> other.objectionUnder(ranking.cap()).stream())
                    .forEach(why -> reasons.putIfAbsent(broker, why));
        }
        return reasons;
    }

    /** In the same form, those that missed the ranked case's mark, though perhaps by chance. That shows no rival to be better, but is no ground for a choice. */
    static Map<String, String> doubts(Ranking ranking, Campaign campaign, List<CellResult> cells) {
        Map<String, String> reasons = new LinkedHashMap<>();
        for (String broker : ranking.brokers()) {
            fleetToCarry(campaign)
                    .forEach(rank -> inTime(CellResult.repeats(cells, broker, ranking.cap())).stream()
                            .filter(share -> share < rank.probability())
                            .forEach(share -> reasons.put(
                                    broker,
                                    broker + " may not serve " + Units.counted(rank.clients(), "client") + ": only "
                                            + Units.percent(share) + " of its sessions were in time.")));
        }
        return reasons;
    }

    /** A requirement for such a fleet says in the user's own terms what it means to carry it. */
    private static Stream<CellSteps.Rank> fleetToCarry(Campaign campaign) {
        return Stream.ofNullable(campaign.rank())
                .filter(rank -> campaign.requirements().stream().noneMatch(own -> own.clients() >= rank.clients()));
    }

    /** The ranked case shows it best. Cells that do not say how that went are judged by their capacity. */
    private static Optional<String> overloaded(String broker, CellSteps.Rank rank, List<CellResult> repeats) {
        OptionalDouble inTime = inTime(repeats);
        double sessions =
                details(repeats).mapToDouble(Findings.RankedDetail::sessions).sum();
        boolean misses = inTime.isPresent()
                ? inTime.getAsDouble()
                        < rank.probability()
                                - CLEARLY
                                        * Math.sqrt(rank.probability()
                                                * (1 - rank.probability())
                                                * SESSIONS_IN_A_STALL
                                                / sessions)
                : Figure.CAPACITY
                        .across(repeats)
                        .filter(sample -> Math.round(sample.estimate().value()) < rank.clients())
                        .isPresent();
        return Optional.of(broker + " cannot serve " + Units.counted(rank.clients(), "client") + " such that "
                        + Scope.SESSIONS.within(rank.probability(), Units.toMs(rank.within())) + ".")
                .filter(why -> misses);
    }

    /** The share of the ranked sessions that were in time, over the repeats in which Brokercast's own delays did not decide it. */
    static OptionalDouble inTime(List<CellResult> repeats) {
        return details(repeats)
                .mapToDouble(detail -> Objects.requireNonNull(detail.inTime()))
                .average();
    }

    private static Stream<Findings.RankedDetail> details(List<CellResult> repeats) {
        return repeats.stream()
                .flatMap(result -> Stream.ofNullable(
                        Objects.requireNonNull(result.findings()).rankedDetail()))
                .filter(detail -> detail.inTime() != null);
    }

    private static int qos(List<CellResult> repeats) {
        return repeats.stream()
                .mapToInt(result -> Objects.requireNonNull(result.findings())
                        .setup()
                        .profile()
                        .highestQos())
                .min()
                .orElseThrow();
    }
}
