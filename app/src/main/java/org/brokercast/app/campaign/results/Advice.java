package org.brokercast.app.campaign.results;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.app.campaign.Figure;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Verdict;

/**
 * Which broker to choose under one cap.
 *
 * @param brokers one where the data decides; several where it cannot tell them apart; none where all fail or are left out
 * @param text the choice, why, and how sure it is
 */
public record Advice(Cap cap, List<String> brokers, String text) {
    /**
     * Drops those that fail a requirement, and the {@link Exclusions}. Then each figure in turn drops those that it shows to
     * be worse than one that is left.
     */
    static Advice of(Ranking ranking, List<Judgement> judgements, Map<String, String> excluded, long repeats) {
        Cap cap = ranking.cap();
        List<String> left = new ArrayList<>(ranking.brokers());
        List<String> reasons = new ArrayList<>();
        for (Judgement judgement : judgements) {
            if (judgement.cap().equals(cap)
                    && judgement.test().verdict() == Verdict.FAILS
                    && left.remove(judgement.broker())) {
                reasons.add(judgement.broker() + " fails the requirement of "
                        + judgement.requirement().phrase() + ".");
            }
        }
        boolean allFail = left.isEmpty();
        excluded.forEach((broker, why) -> {
            if (left.remove(broker)) {
                reasons.add(why);
            }
        });
        for (Ranking.Line line : ranking.figures()) {
            List<Ranking.Difference> deciding = line.differences().stream()
                    .filter(d -> left.contains(d.better()) && left.contains(d.worse()))
                    .toList();
            // A circle of differences is possible where rivals finished different repeats, and decides nothing.
            if (!deciding.stream().map(Ranking.Difference::worse).toList().containsAll(left)) {
                deciding.stream().filter(d -> left.remove(d.worse())).forEach(d -> reasons.add(reason(line, d)));
            }
        }
        if (left.size() == 1) {
            reasons.addAll(drawbacks(ranking, left.get(0)));
        } else if (left.size() > 1) {
            reasons.add(
                    repeats < 2
                            ? "One repeat shows no scatter, so run more."
                            : "No figure differs by more than their runs scatter. More repeats may show a small difference.");
        }
        judgements.stream()
                .filter(j -> j.cap().equals(cap)
                        && left.contains(j.broker())
                        && j.test().verdict() == Verdict.UNDECIDED)
                .forEach(j -> reasons.add(
                        "Whether " + j.broker() + " meets " + j.requirement().phrase() + ", is undecided."));
        return new Advice(
                cap,
                left,
                ((cap.limits() ? StringUtils.capitalize(cap.phrase()) : "Without a CPU cap") + ": "
                                + (left.isEmpty() && !allFail ? "no broker can be chosen." : choice(ranking, left))
                                + " " + String.join(" ", reasons))
                        .strip());
    }

    private static String choice(Ranking ranking, List<String> left) {
        if (left.isEmpty()) {
            return ranking.brokers().isEmpty() ? "no run has finished." : "no broker meets the requirements.";
        }
        if (left.size() > 1) {
            return "no difference shown. The data cannot tell " + String.join(" and ", left) + " apart.";
        }
        return ranking.brokers().size() == 1
                ? "only " + left.get(0) + " was measured, so nothing is compared."
                : "choose " + left.get(0) + ".";
    }

    private static String reason(Ranking.Line line, Ranking.Difference difference) {
        ToDoubleFunction<String> value =
                broker -> Objects.requireNonNull(line.estimates().get(broker)).value();
        boolean speedDecided =
                line.figure().equals(Figure.CAPACITY) || line.figure().timesOperations();
        return (speedDecided ? "" : "No difference in speed was shown, but ") + difference.better() + " "
                + line.figure().clause(value.applyAsDouble(difference.better())) + ", against "
                + line.figure().amount(value.applyAsDouble(difference.worse())) + " for " + difference.worse() + ".";
    }

    private static List<String> drawbacks(Ranking ranking, String chosen) {
        String worse = ranking.figures().stream()
                .filter(line -> line.rankOf(chosen) > 1)
                .map(line -> line.figure().name())
                .collect(Collectors.joining(", "));
        return worse.isEmpty() ? List.of() : List.of("Another broker is better in " + worse + ".");
    }
}
