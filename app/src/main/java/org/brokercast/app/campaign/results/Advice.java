package org.brokercast.app.campaign.results;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.app.campaign.Figure;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Verdict;

/**
 * Which broker to choose under one cap.
 *
 * @param brokers one where the data decides; several where it cannot tell them apart; none where all fail or are left out
 * @param choice in a few words
 * @param text the choice, why, and how sure it is
 */
public record Advice(Cap cap, List<String> brokers, String choice, String text) {
    /** What follows the choice in the text. */
    String reasons() {
        return StringUtils.substringAfter(text, choice).strip();
    }

    static String where(Cap cap) {
        return cap.limits() ? StringUtils.capitalize(cap.phrase()) : "Without a CPU cap";
    }

    /**
     * Drops those that fail a requirement, and the {@link Exclusions}. Then each figure in turn drops those that it shows to
     * be worse than one that is left. If only {@code doubted} ones remain, those are dropped too, and the rest are compared again.
     */
    static Advice of(
            Ranking ranking,
            List<Judgement> judgements,
            Map<String, String> excluded,
            Map<String, String> doubted,
            long repeats) {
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
        Map<String, List<String>> byReason = new LinkedHashMap<>();
        excluded.forEach((broker, why) -> {
            if (left.remove(broker)) {
                byReason.computeIfAbsent(why.substring(broker.length()), same -> new ArrayList<>())
                        .add(broker);
            }
        });
        // Only a reason whose verb suits a plural is told once for several brokers.
        byReason.forEach((why, brokers) -> reasons.addAll(
                why.startsWith(" cannot ")
                        ? List.of(Units.listed(brokers) + why)
                        : brokers.stream().map(broker -> broker + why).toList()));
        List<String> admitted = List.copyOf(left.isEmpty() ? ranking.brokers() : left);
        for (Ranking.Line line : ranking.figures()) {
            List<Ranking.Difference> deciding = line.differences().stream()
                    .filter(d -> left.contains(d.better()) && left.contains(d.worse()))
                    .toList();
            // A circle of differences is possible where rivals finished different repeats, and decides nothing.
            if (!deciding.stream().map(Ranking.Difference::worse).toList().containsAll(left)) {
                deciding.forEach(d -> left.remove(d.worse()));
            }
        }
        if (!left.isEmpty() && doubted.keySet().containsAll(left)) {
            Map<String, String> more = new LinkedHashMap<>(excluded);
            left.forEach(broker -> more.put(broker, Objects.requireNonNull(doubted.get(broker))));
            return of(ranking, judgements, more, doubted, repeats);
        }
        reasons.addAll(0, differences(ranking, admitted, left));
        if (left.size() == 1) {
            reasons.addAll(drawbacks(ranking, left.get(0)));
        } else if (left.size() > 1) {
            reasons.add(
                    repeats < 2
                            ? "One repeat shows no scatter, so run more."
                            : "No figure differs by more than two starts of one broker can. 'compare --live' shows a smaller difference in CPU time.");
        }
        left.stream().map(doubted::get).filter(Objects::nonNull).forEach(reasons::add);
        judgements.stream()
                .filter(j -> j.cap().equals(cap)
                        && left.contains(j.broker())
                        && j.test().verdict() == Verdict.UNDECIDED)
                .forEach(j -> reasons.add(
                        "Whether " + j.broker() + " meets " + j.requirement().phrase() + ", is undecided."));
        String choice =
                left.isEmpty() && !allFail ? "no broker can be chosen" + closest(ranking) + "." : choice(ranking, left);
        return new Advice(cap, left, choice, (where(cap) + ": " + choice + " " + String.join(" ", reasons)).strip());
    }

    /** Holds each broker that is out against the best one that was admitted, in the first figure in which it is worse. */
    private static List<String> differences(Ranking ranking, List<String> admitted, List<String> left) {
        Set<String> explained = new HashSet<>(left);
        List<String> sentences = new ArrayList<>();
        for (Ranking.Line line : ranking.figures()) {
            for (String better :
                    admitted.stream().sorted(Comparator.comparing(line::rankOf)).toList()) {
                List<Ranking.Difference> behind = line.differences().stream()
                        .filter(d -> d.better().equals(better)
                                && (left.contains(better) || !explained.contains(better))
                                && explained.add(d.worse()))
                        .toList();
                if (!behind.isEmpty()) {
                    sentences.add(reason(line, behind));
                }
            }
            if (left.isEmpty() && !sentences.isEmpty()) {
                break;
            }
        }
        return sentences;
    }

    private static String closest(Ranking ranking) {
        return ranking.figures().stream()
                .limit(1)
                .flatMap(line -> ranking.brokers().stream()
                        .filter(broker -> line.differences().stream()
                                        .filter(d -> d.better().equals(broker))
                                        .count()
                                == Math.max(1, ranking.brokers().size() - 1)))
                .map(broker -> ", but " + broker + " comes closest")
                .findFirst()
                .orElse("");
    }

    private static String choice(Ranking ranking, List<String> left) {
        if (left.isEmpty()) {
            return ranking.brokers().isEmpty() ? "no run has finished." : "no broker meets the requirements.";
        }
        if (left.size() > 1) {
            return "no difference shown. The data cannot tell " + Units.listed(left) + " apart.";
        }
        return ranking.brokers().size() == 1
                ? "only " + left.get(0) + " was measured, so nothing is compared."
                : "choose " + left.get(0) + ".";
    }

    /** How far some brokers are behind the same one. */
    private static String reason(Ranking.Line line, List<Ranking.Difference> behind) {
        String better = behind.get(0).better();
        ToDoubleFunction<String> value =
                broker -> Objects.requireNonNull(line.estimates().get(broker)).value();
        boolean speedDecided = line.figure().moreIsBetter() || line.figure().timesOperations();
        return (speedDecided ? "" : "No difference in speed was shown, but ") + better + " "
                + line.figure().clause(value.applyAsDouble(better)) + ", against "
                + behind.stream()
                        .map(d -> line.figure().amount(value.applyAsDouble(d.worse())) + " for " + d.worse()
                                + (line.figure().equals(Figure.CAPACITY) && value.applyAsDouble(d.worse()) < 1
                                        ? ""
                                        : " (" + d.size() + ")"))
                        .collect(Collectors.joining(" and "))
                + ".";
    }

    private static List<String> drawbacks(Ranking ranking, String chosen) {
        String worse = ranking.figures().stream()
                .filter(line -> line.rankOf(chosen) > 1)
                .map(line -> line.figure().name())
                .collect(Collectors.joining(", "));
        return worse.isEmpty() ? List.of() : List.of("Another broker is better in " + worse + ".");
    }
}
