package org.brokercast.app.compare;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.smc.stats.Worsening;

/** Matches the figures of two results, and says what either side lacks for a comparison. */
final class FigurePairs {
    final List<Pair> pairs = new ArrayList<>();

    /** What stands in the way of a pass. */
    final List<String> gaps = new ArrayList<>();

    /** What was left out, without standing in the way. */
    final List<String> notes = new ArrayList<>();

    record Pair(String broker, Cap cap, Figure figure, Worsening worsening) {}

    /** Brokers are matched by name, or else where each side has only one. */
    FigurePairs(Results before, Results after, List<Figure> figures) {
        List<String> names = after.campaign().names();
        for (Cap cap : before.campaign().caps()) {
            for (String broker : before.campaign().rivals(cap)) {
                String match = names.size() == 1 && before.campaign().names().size() == 1 ? names.get(0) : broker;
                List<CellResult> then = CellResult.repeats(before.cells(), broker, cap);
                List<CellResult> now = CellResult.repeats(after.cells(), match, cap);
                if (Math.min(then.size(), now.size()) < Worsening.LEAST_REPEATS) {
                    gaps.add(Units.format(
                            "Too little data: %s %s has %d finished repeats before and %d after, and needs %d on each side.",
                            broker, cap.phrase(), then.size(), now.size(), Worsening.LEAST_REPEATS));
                }
                if (!then.isEmpty() && !now.isEmpty()) {
                    addAll(match, cap, figures, then, now);
                }
            }
        }
        after.cells().stream()
                .filter(result -> result.findings() == null)
                .forEach(result -> gaps.add(result.cell().phrase()
                        + " failed in the later run, so the figures show only the repeats that went well."));
        if (pairs.isEmpty() && gaps.isEmpty()) {
            gaps.add("No figure was measured on both sides.");
        }
    }

    /**
     * A figure of too few operations is left out. That stands in the way of a pass where the user named it, where only one
     * side had too few, or where it is a median, since nothing is then known of that operation.
     */
    private void addAll(String broker, Cap cap, List<Figure> figures, List<CellResult> then, List<CellResult> now) {
        List<Figure> needed = new ArrayList<>();
        List<Figure> spared = new ArrayList<>();
        for (Figure figure : figures) {
            if (figure.equals(Figure.MESSAGES)
                    && figures.equals(Figure.ALL)
                    && measured(figure, then) + measured(figure, now) < then.size() + now.size()) {
                // It is missing from older results, and wherever Brokercast was the limit.
                continue;
            }
            if (Stream.concat(then.stream(), now.stream()).noneMatch(figure::withheldIn)) {
                add(broker, cap, figure, then, now);
            } else {
                boolean bothThin =
                        then.stream().anyMatch(figure::thinIn) && now.stream().anyMatch(figure::thinIn);
                boolean tail = figure.timesOperations() && !figure.name().endsWith("p50");
                (bothThin && tail && figures.equals(Figure.ALL) ? spared : needed).add(figure);
            }
        }
        String subject = broker + " " + cap.phrase();
        if (!needed.isEmpty()) {
            gaps.add("A run of " + subject + " had too few operations for " + Figure.names(needed) + ". "
                    + Figure.needsOf(needed) + " Measure for longer, or name other --figures.");
        }
        if (!spared.isEmpty()) {
            notes.add("On both sides, " + subject + " ran too few operations to compare " + Figure.names(spared) + ".");
        }
    }

    private void add(String broker, Cap cap, Figure figure, List<CellResult> then, List<CellResult> now) {
        String subject = figure.name() + " of " + broker + " " + cap.phrase();
        if (measured(figure, then) + measured(figure, now) == 0) {
            if (figure.equals(Figure.CAPACITY)) {
                notes.add("The " + subject + " was out of reach on both sides, and is not compared.");
            }
            return;
        }
        if (figure.equals(Figure.CAPACITY)
                && Stream.concat(then.stream(), now.stream())
                                .map(CellResult::searched)
                                .distinct()
                                .count()
                        > 1) {
            gaps.add(
                    "The " + subject
                            + " was forecast in some runs, and seen on the broker in others. Run the earlier campaign again, or name other --figures.");
            return;
        }
        SpeedCorrection correction = new SpeedCorrection(cap, then, now);
        if (!correction.comparable(figure)) {
            if (!gaps.contains(correction.obstacle(broker))) {
                gaps.add(correction.obstacle(broker));
            }
            return;
        }
        Optional<Worsening.Side> before = side(figure, then, correction);
        Optional<Worsening.Side> after = side(figure, now, correction);
        if (before.isEmpty() || after.isEmpty()) {
            gaps.add(Units.format(
                    "The %s was measured in %d of %d repeats before and %d of %d after, and is needed in all.",
                    subject, measured(figure, then), then.size(), measured(figure, now), now.size()));
            return;
        }
        pairs.add(new Pair(broker, cap, figure, new Worsening(before.get(), after.get(), figure.moreIsBetter())));
        if (before.get().mayBeBetter() || after.get().mayBeBetter()) {
            notes.add(Units.format(
                    "The %s was out of reach in %d repeats before and %d after. There it counts as at least the heaviest load that the broker kept up with.",
                    subject, then.size() - measured(figure, then), now.size() - measured(figure, now)));
        }
    }

    private static long measured(Figure figure, List<CellResult> repeats) {
        return repeats.stream().filter(result -> figure.in(result).isPresent()).count();
    }

    private static Optional<Worsening.Side> side(Figure figure, List<CellResult> repeats, SpeedCorrection correction) {
        boolean bound = measured(figure, repeats) < repeats.size();
        if (bound && !figure.equals(Figure.CAPACITY)) {
            return Optional.empty();
        }
        double[] values = repeats.stream()
                .mapToDouble(result -> {
                    Findings findings = Objects.requireNonNull(result.findings());
                    return correction.factor(figure, findings)
                            * figure.in(result).orElseGet(() -> Math.max(figure.least(), leastCapacity(findings)));
                })
                .toArray();
        return Optional.of(new Worsening.Side(figure.sample(values, repeats), bound));
    }

    /** A capacity that was out of reach is no less than what a search saw, or else what both the recording and the model vouch for. */
    private static double leastCapacity(Findings findings) {
        if (findings.confirmed() != null) {
            return findings.confirmed().seen().limit().met();
        }
        double heaviest = findings.recording().cases().stream()
                .filter(c -> c.result() != null && !c.result().lagged())
                .mapToDouble(c -> c.load() / findings.setup().profile().pace())
                .max()
                .orElse(0);
        return findings.capacity() == null
                ? 0
                : Math.min(heaviest, findings.capacity().clients());
    }
}
