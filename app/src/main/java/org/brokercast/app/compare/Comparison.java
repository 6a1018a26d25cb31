package org.brokercast.app.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Table;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.smc.stats.LogSample;
import org.brokercast.smc.stats.Worsening;

/**
 * Two results of the same workload, tested for a regression.
 *
 * @param verdict {@code holds} for no regression
 * @param reasons what stands in the way of a pass
 * @param notes what was left out or taken as a bound
 */
public record Comparison(
        Verdict verdict, double tolerance, List<String> reasons, List<Change> changes, List<String> notes) {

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

    public static Comparison of(Results before, Results after, double tolerance, List<Figure> figures) {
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
        boolean comparable = reasons.isEmpty() && before.shortfall().equals(after.shortfall());
        reasons.addAll(before.shortfall().and(after.shortfall()).reasons());
        FigurePairs matched = new FigurePairs(before, after, figures);
        reasons.addAll(matched.gaps);
        List<Worsening.Decision> outcomes = Worsening.judge(
                matched.pairs.stream().map(FigurePairs.Pair::worsening).toList(), tolerance);
        List<Change> changes = new ArrayList<>();
        for (int i = 0; i < outcomes.size(); i++) {
            FigurePairs.Pair pair = matched.pairs.get(i);
            Worsening worsening = pair.worsening();
            Worsening.Decision outcome = outcomes.get(i);
            changes.add(new Change(
                    pair.broker(),
                    pair.cap(),
                    pair.figure(),
                    worsening.before().sample().estimate().value(),
                    worsening.after().sample().estimate().value(),
                    worsening.factor().estimate(),
                    outcome.p(),
                    comparable && outcome.verdict() == Verdict.FAILS));
            // A side with a single repeat has no interval at all, which is among the gaps already.
            if (comparable
                    && outcome.verdict() == Verdict.UNDECIDED
                    && worsening.factor().tells()) {
                reasons.add(whyUndecided(pair));
            }
        }
        Verdict verdict = changes.stream().anyMatch(Change::regression)
                ? Verdict.FAILS
                : reasons.isEmpty() ? Verdict.HOLDS : Verdict.UNDECIDED;
        return new Comparison(verdict, tolerance, reasons, changes, matched.notes);
    }

    private static String whyUndecided(FigurePairs.Pair pair) {
        Worsening worsening = pair.worsening();
        String subject = "The " + pair.figure().name() + " of " + pair.broker() + " "
                + pair.cap().phrase();
        if (worsening.before().mayBeBetter() || worsening.after().mayBeBetter()) {
            return subject
                    + " is known only as a lower bound in some repeats, so it may have fallen. Cap the broker, or give rank a lower threshold.";
        }
        double worst = Objects.requireNonNull(worsening.factor().estimate().high());
        return subject + " may be " + change(worst) + ". Run more repeats, or raise --tolerance.";
    }

    private static Set<String> machines(Results results) {
        return results.findings()
                .map(findings -> findings.setup().machine().phrase())
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** As in {@code 12 % worse}. */
    private static String change(double worsening) {
        long percent = Math.round(100 * Math.abs(worsening - 1));
        return percent == 0 ? "the same" : percent + (worsening > 1 ? " % worse" : " % better");
    }

    /** What comes before the answer. */
    public String detail() {
        Table table = new Table("broker", "cap", "figure", "before", "after", "change", "at worst", "");
        changes.forEach(c -> table.add(
                c.broker,
                c.cap,
                c.figure.label(),
                Units.brief(c.before),
                Units.brief(c.after),
                change(c.worsening.value()),
                c.worsening.high() == null ? "unknown" : change(c.worsening.high()),
                c.regression ? "regression" : ""));
        return (changes.isEmpty() ? "" : table.leftAligned() + "\n")
                + String.join(
                        "\n", Stream.concat(reasons.stream(), notes.stream()).toList());
    }

    public PlainAnswer answer() {
        String beyond = "by more than " + Units.plain(100 * tolerance) + " %";
        return switch (verdict) {
            case HOLDS ->
                new PlainAnswer(
                        "No regression: no figure got worse " + beyond + ".",
                        "That is so even at the bad end of what the repeats allow."
                                + (notes.isEmpty() ? "" : " The lines above say what was not compared in full."),
                        "");
            case FAILS ->
                new PlainAnswer(
                        "Regression: "
                                + changes.stream()
                                        .filter(Change::regression)
                                        .limit(1)
                                        .map(c -> "the " + c.figure.name() + " of " + c.broker + " went from "
                                                + c.figure.amount(c.before) + " to " + c.figure.amount(c.after))
                                        .collect(Collectors.joining())
                                + ".",
                        "The change is too steady over the repeats to be chance, but a machine that has slowed between the two runs would look the same.",
                        "");
            case UNDECIDED ->
                new PlainAnswer(
                        "Undecided: the results cannot show whether a figure got worse " + beyond + ".",
                        "The lines above say what is missing.",
                        "");
        };
    }
}
