package org.brokercast.app.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.view.Table;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.smc.stats.LogSample;
import org.brokercast.smc.stats.Verdict;

/**
 * Two results of the same workload, tested for a regression.
 *
 * @param verdict {@code holds} for no regression
 * @param reasons why there is no verdict
 */
public record Comparison(Verdict verdict, double tolerance, List<String> reasons, List<Change> changes) {
    private static final int LEAST_REPEATS = 3;

    /** A figure that seems this much worse and is still not significant was measured too roughly to pass. */
    private static final double GLARING = 2;

    private static final List<String> WORKLOAD = List.of("profile", "protocol", "client", "rank");

    /**
     * One figure of one broker under one cap.
     *
     * @param worsening the factor by which it is worse afterwards
     * @param p of its being worse at all, by Welch's test, after Holm's correction
     */
    public record Change(
            String broker,
            Cap cap,
            Figure figure,
            double before,
            double after,
            LogSample.Estimate worsening,
            double p,
            boolean regression) {}

    private record Pair(String broker, Cap cap, Figure figure, LogSample before, LogSample after) {
        LogSample worsening() {
            return figure.moreIsBetter() ? before.over(after) : after.over(before);
        }
    }

    /** A regression is a figure that is significantly worse, and by more than the share {@code tolerance}. */
    public static Comparison of(Results before, Results after, double tolerance) {
        List<String> changed = before.campaign().differences(after.campaign()).stream()
                .filter(WORKLOAD::contains)
                .toList();
        List<String> reasons = new ArrayList<>();
        if (!changed.isEmpty()) {
            reasons.add(
                    "The campaigns differ in " + String.join(", ", changed) + ", so the brokers did different work.");
        }
        if (!machines(before).equals(machines(after))) {
            reasons.add("The machines differ: " + String.join(" and ", machines(before)) + " before, "
                    + String.join(" and ", machines(after)) + " after.");
        }
        boolean comparable = reasons.isEmpty();
        List<Pair> pairs = pairs(before, after, reasons);
        double[] p = LogSample.holm(
                pairs.stream().mapToDouble(pair -> pair.worsening().pAbove()).toArray());
        List<Change> changes = new ArrayList<>();
        for (int i = 0; i < p.length; i++) {
            Pair pair = pairs.get(i);
            LogSample.Estimate worsening = pair.worsening().estimate();
            double loss = pair.figure.moreIsBetter() ? 1 - 1 / worsening.value() : worsening.value() - 1;
            boolean regression = comparable && p[i] < Ranking.LEVEL && loss > tolerance;
            changes.add(new Change(
                    pair.broker,
                    pair.cap,
                    pair.figure,
                    pair.before.estimate().value(),
                    pair.after.estimate().value(),
                    worsening,
                    p[i],
                    regression));
            if (comparable
                    && !regression
                    && pair.worsening().tells()
                    && loss > tolerance
                    && worsening.value() >= GLARING) {
                reasons.add(pair.figure.name() + " of " + pair.broker + " " + pair.cap.phrase() + " seems "
                        + Units.brief(worsening.value())
                        + " times as bad, but scatters too much to tell. Run more repeats.");
            }
        }
        Verdict verdict = changes.stream().anyMatch(Change::regression)
                ? Verdict.FAILS
                : reasons.isEmpty() ? Verdict.HOLDS : Verdict.UNDECIDED;
        return new Comparison(verdict, tolerance, reasons, changes);
    }

    private static Set<String> machines(Results results) {
        return results.findings()
                .map(findings -> findings.setup().machine().phrase())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Brokers are matched by name, or else where each side has only one. */
    private static List<Pair> pairs(Results before, Results after, List<String> reasons) {
        List<String> names = after.campaign().names();
        List<Pair> pairs = new ArrayList<>();
        for (Cap cap : before.campaign().caps()) {
            for (String broker : before.campaign().rivals(cap)) {
                String match = names.size() == 1 && before.campaign().names().size() == 1 ? names.get(0) : broker;
                List<CellResult> then = CellResult.repeats(before.cells(), broker, cap);
                List<CellResult> now = CellResult.repeats(after.cells(), match, cap);
                if (Math.min(then.size(), now.size()) < LEAST_REPEATS) {
                    reasons.add(Units.format(
                            "Too little data: %s %s has %d finished repeats before and %d after, and needs %d on each side.",
                            broker, cap.phrase(), then.size(), now.size(), LEAST_REPEATS));
                }
                for (Figure figure : Figure.ALL) {
                    figure.across(then)
                            .ifPresent(earlier -> figure.across(now)
                                    .ifPresent(later -> pairs.add(new Pair(match, cap, figure, earlier, later))));
                }
            }
        }
        return pairs;
    }

    public String text() {
        Table table = new Table("broker", "cap", "figure", "before", "after", "times as bad", "p", "");
        changes.forEach(c -> table.add(
                c.broker,
                c.cap,
                c.figure.label(),
                Units.brief(c.before),
                Units.brief(c.after),
                Summary.estimate(c.worsening),
                Table.fixed(c.p, 3),
                c.regression ? "regression" : ""));
        String beyond = " beyond " + Units.plain(100 * tolerance) + " %.";
        String conclusion =
                switch (verdict) {
                    case HOLDS -> "No significant regression" + beyond;
                    case FAILS -> "Significant regression" + beyond;
                    case UNDECIDED -> "Undecided.";
                };
        return (changes.isEmpty() ? "" : table.leftAligned() + "\n") + conclusion + "\n" + String.join("\n", reasons);
    }
}
