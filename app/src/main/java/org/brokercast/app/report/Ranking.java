package org.brokercast.app.report;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.commons.math3.stat.StatUtils;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.model.recording.Cap;
import org.brokercast.smc.stats.LogSample;

/**
 * How the brokers under one cap compare. Rivals of one repeat ran side by side, so they are compared by their ratios
 * within repeats, which takes out the machine's drift and the difference between machines.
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

    private record Pair(Figure figure, String better, String worse, LogSample factor) {}

    static Ranking of(Campaign campaign, Cap cap, List<CellResult> results) {
        Map<String, List<CellResult>> repeats = new LinkedHashMap<>();
        campaign.rivals(cap).forEach(broker -> repeats.put(broker, CellResult.repeats(results, broker, cap)));
        repeats.values().removeIf(List::isEmpty);
        List<Pair> pairs = Figure.ALL.stream()
                .flatMap(figure -> pairs(figure, repeats).stream())
                .toList();
        double[] p = LogSample.holm(
                pairs.stream().mapToDouble(pair -> pair.factor.pDifferent()).toArray());
        List<Line> lines = new ArrayList<>();
        for (Figure figure : Figure.ALL) {
            Map<String, LogSample.Estimate> estimates = new LinkedHashMap<>();
            repeats.forEach(
                    (broker, own) -> figure.across(own).ifPresent(sample -> estimates.put(broker, sample.estimate())));
            List<Difference> differences = IntStream.range(0, p.length)
                    .filter(i -> pairs.get(i).figure.equals(figure) && p[i] < LogSample.LEVEL)
                    .mapToObj(i -> new Difference(
                            pairs.get(i).better,
                            pairs.get(i).worse,
                            pairs.get(i).factor.estimate(),
                            p[i]))
                    .toList();
            if (!estimates.isEmpty()) {
                lines.add(new Line(figure, estimates, differences));
            }
        }
        return new Ranking(cap, List.copyOf(repeats.keySet()), lines);
    }

    private static List<Pair> pairs(Figure figure, Map<String, List<CellResult>> repeats) {
        List<Map.Entry<String, List<CellResult>>> rivals = repeats.entrySet().stream()
                .filter(rival -> figure.across(rival.getValue()).isPresent())
                .toList();
        List<Pair> pairs = new ArrayList<>();
        for (int i = 0; i < rivals.size(); i++) {
            for (int j = i + 1; j < rivals.size(); j++) {
                double[] ratios = advantages(
                        figure, rivals.get(i).getValue(), rivals.get(j).getValue());
                if (ratios.length > 1 && StatUtils.sumLog(ratios) >= 0) {
                    pairs.add(new Pair(
                            figure, rivals.get(i).getKey(), rivals.get(j).getKey(), LogSample.of(ratios)));
                } else if (ratios.length > 1) {
                    pairs.add(new Pair(
                            figure,
                            rivals.get(j).getKey(),
                            rivals.get(i).getKey(),
                            LogSample.of(Arrays.stream(ratios)
                                    .map(ratio -> 1 / ratio)
                                    .toArray())));
                }
            }
        }
        return pairs;
    }

    /** By how much the first was better, in each repeat that both finished. */
    private static double[] advantages(Figure figure, List<CellResult> first, List<CellResult> second) {
        return first.stream()
                .flatMapToDouble(one -> second.stream()
                        .filter(other -> other.cell().repeat() == one.cell().repeat())
                        .flatMapToDouble(other -> figure.in(one).stream()
                                .flatMap(mine -> figure.in(other).stream()
                                        .map(theirs -> figure.moreIsBetter() ? mine / theirs : theirs / mine))))
                .toArray();
    }
}
