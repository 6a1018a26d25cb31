package org.brokercast.app.campaign.results;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.model.recording.Cap;
import org.brokercast.smc.stats.Advantage;
import org.brokercast.smc.stats.LogSample;

/**
 * How the brokers under one cap compare, by the rules of {@link Advantage}.
 */
public record Ranking(Cap cap, List<String> brokers, List<Line> figures) {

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
     * @param p after Holm's correction
     */
    public record Difference(String better, String worse, LogSample.Estimate factor, double p) {}

    static Ranking of(Campaign campaign, Cap cap, List<CellResult> results) {
        Map<String, List<CellResult>> repeats = new LinkedHashMap<>();
        campaign.rivals(cap).forEach(broker -> repeats.put(broker, CellResult.repeats(results, broker, cap)));
        repeats.values().removeIf(List::isEmpty);
        Map<Advantage<Figure>, Double> significant = Advantage.significant(Figure.ALL.stream()
                .flatMap(figure -> advantages(figure, repeats).stream())
                .toList());
        List<Line> lines = new ArrayList<>();
        for (Figure figure : Figure.ALL) {
            Map<String, LogSample.Estimate> estimates = new LinkedHashMap<>();
            repeats.forEach(
                    (broker, own) -> figure.across(own).ifPresent(sample -> estimates.put(broker, sample.estimate())));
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

    /** A broker takes part only if all its repeats have the figure. */
    private static List<Advantage<Figure>> advantages(Figure figure, Map<String, List<CellResult>> repeats) {
        Map<String, Map<Integer, Double>> rivals = new LinkedHashMap<>();
        repeats.forEach((broker, own) -> {
            if (figure.across(own).isPresent()) {
                Map<Integer, Double> values = new TreeMap<>();
                own.forEach(result ->
                        values.put(result.cell().repeat(), figure.in(result).orElseThrow()));
                rivals.put(broker, values);
            }
        });
        return Advantage.among(figure, figure.moreIsBetter(), rivals);
    }
}
