package org.brokercast.app.campaign.results;

import java.math.BigDecimal;
import java.math.MathContext;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.smc.stats.Advantage;
import org.brokercast.smc.stats.LogSample;
import org.brokercast.smc.stats.Reading;

/**
 * How the brokers under one cap compare, by the rules of {@link Advantage}.
 */
public record Ranking(Cap cap, List<String> brokers, List<Line> figures) {

    /** Among a campaign's many comparisons, no number of repeats shows a difference of less than so many deviations between two processes. */
    private static final double NEVER_TOLD_APART = 4;

    /**
     * One figure.
     *
     * @param estimates by broker, over its repeats
     * @param differences those that are significant
     */
    public record Line(Figure figure, Map<String, LogSample.Estimate> estimates, List<Difference> differences) {
        /** One more than the number of brokers that are shown to be better. */
        int rankOf(String broker) {
            return 1
                    + (int) differences.stream()
                            .filter(difference -> difference.worse.equals(broker))
                            .count();
        }
    }

    /**
     * One broker against another.
     *
     * @param factor by how much the better one is better, with a 95 % interval that is not corrected
     * @param p corrected for all comparisons of the campaign
     */
    public record Difference(String better, String worse, LogSample.Estimate factor, double p) {
        /** Such as {@code a factor of 2.4}. */
        String size() {
            return "a factor of "
                    + Units.plain(new BigDecimal(factor.value())
                            .round(new MathContext(2))
                            .doubleValue());
        }
    }

    /**
     * Whether more repeats would change no order. The figure that decides first has then told every two brokers apart, but for those
     * that are as close as two processes of one broker.
     */
    boolean settled(List<CellResult> cells) {
        if (brokers.size() < 2 || figures.isEmpty() || figures.get(0).estimates.size() < brokers.size()) {
            return false;
        }
        Line first = figures.get(0);
        double reach = Math.exp(NEVER_TOLD_APART * first.figure.processDeviation(cells));
        return first.estimates.entrySet().stream()
                .allMatch(one -> first.estimates.entrySet().stream()
                        .filter(other -> one.getValue().value()
                                > reach * other.getValue().value())
                        .allMatch(other -> first.differences.stream()
                                .anyMatch(
                                        d -> Set.of(d.better, d.worse).equals(Set.of(one.getKey(), other.getKey())))));
    }

    static Ranking of(Campaign campaign, Cap cap, List<CellResult> results) {
        Map<String, List<CellResult>> repeats = new LinkedHashMap<>();
        campaign.rivals(cap).forEach(broker -> repeats.put(broker, CellResult.repeats(results, broker, cap)));
        repeats.values().removeIf(List::isEmpty);
        boolean searched = repeats.values().stream().flatMap(List::stream).anyMatch(CellResult::searched);
        // A capacity that was seen is not held against one that was forecast.
        Function<Figure, Map<String, List<CellResult>>> counting = figure -> {
            Map<String, List<CellResult>> kept = new LinkedHashMap<>(repeats);
            if (searched && figure.equals(Figure.CAPACITY)) {
                kept.replaceAll((broker, own) ->
                        own.stream().filter(CellResult::searched).toList());
            }
            return kept;
        };
        Map<Advantage<Figure>, Double> significant = Advantage.significant(
                Figure.ALL.stream()
                        .flatMap(figure -> advantages(figure, counting.apply(figure)).stream())
                        .toList(),
                campaign.caps().size());
        List<Line> lines = new ArrayList<>();
        for (Figure figure : Figure.ALL) {
            Map<String, LogSample.Estimate> estimates = new LinkedHashMap<>();
            counting.apply(figure)
                    .forEach((broker, own) ->
                            figure.across(own).ifPresent(sample -> estimates.put(broker, sample.estimate())));
            List<Difference> differences = new ArrayList<>();
            significant.forEach((one, p) -> {
                if (one.figure().equals(figure)) {
                    differences.add(new Difference(
                            one.better(), one.worse(), one.factor().estimate(), p));
                }
            });
            if (!estimates.isEmpty()) {
                lines.add(new Line(figure, estimates, differences));
            }
        }
        return new Ranking(cap, List.copyOf(repeats.keySet()), lines);
    }

    /** A broker takes part only if enough of its repeats have the figure. */
    private static List<Advantage<Figure>> advantages(Figure figure, Map<String, List<CellResult>> repeats) {
        Map<String, Map<Integer, Reading>> rivals = new LinkedHashMap<>();
        repeats.forEach((broker, own) -> {
            if (figure.across(own).isPresent()) {
                Map<Integer, Reading> values = new TreeMap<>();
                own.stream()
                        .filter(result -> figure.in(result).isPresent())
                        .forEach(result -> values.put(result.cell().repeat(), figure.readingIn(result)));
                rivals.put(broker, values);
            }
        });
        return Advantage.among(
                figure,
                figure.moreIsBetter(),
                figure.processDeviation(
                        repeats.values().stream().flatMap(List::stream).toList()),
                rivals);
    }
}
