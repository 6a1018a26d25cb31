package org.brokercast.app.campaign.results;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.Shard;
import org.brokercast.app.compare.Comparison;
import org.brokercast.model.document.Documents;
import org.brokercast.model.requirement.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RankingTest {
    private final SplittableRandom random = new SplittableRandom(1);

    @Test
    void aSmallDifferenceShowsThroughALargeDrift() {
        Results results = Cells.results(
                Cells.campaign(5, "a", "b"),
                cell -> Map.of(
                        Cells.LATENCY.name(), cell.repeat() * (cell.broker().equals("a") ? 1.2 : 1) * noise(0.02)));

        assertThat(results.advice().get(0).brokers()).containsExactly("b");
        assertThat(results.advice().get(0).text()).contains("choose b");
    }

    @Test
    void moreCapacityIsBetterAndDecidesBeforeLatency() {
        Results results = Cells.results(Cells.campaign(3, "a", "b"), cell -> {
            double size = cell.broker().equals("a") ? 200 : 100;
            return Map.of(Figure.CAPACITY.name(), size * noise(0.02), Cells.LATENCY.name(), size * noise(0.02));
        });

        assertThat(results.advice().get(0).text())
                .contains("choose a", "Another broker is better in " + Cells.LATENCY.name());
    }

    @Test
    void equalBrokersAreRarelyToldApartInAnyFigure() {
        Campaign campaign = Cells.campaign(5, "a", "b", "c");

        long falseAlarms = IntStream.range(0, 200)
                .mapToObj(i -> Cells.results(
                        campaign,
                        cell -> Figure.ALL.stream().collect(Collectors.toMap(Figure::name, figure -> 10 * noise(0.2)))))
                .filter(results -> results.advice().get(0).brokers().size() < 3)
                .count();

        assertThat(falseAlarms).isLessThan(18);
    }

    @Test
    void oneRepeatDecidesNothing() {
        Results results = Cells.results(
                Cells.campaign(1, "a", "b"),
                cell -> Map.of(Cells.LATENCY.name(), cell.broker().equals("a") ? 1.0 : 100.0));

        assertThat(results.advice().get(0).text()).contains("cannot tell a and b apart", "run more");
    }

    @Test
    void rivalsRunTogetherAndTakeTurnsToGoFirst() {
        Campaign campaign = Cells.campaign(4, "a", "b");

        assertThat(campaign.cells()).extracting(Cell::broker).containsExactly("a", "b", "b", "a", "a", "b", "b", "a");
        assertThat(new Shard(2, 3).cells(campaign)).extracting(Cell::repeat).containsExactly(3, 3);
        assertThat(IntStream.rangeClosed(1, 3)
                        .mapToObj(k -> new Shard(k, 3).cells(campaign))
                        .flatMap(List::stream))
                .isEqualTo(campaign.cells());
    }

    @ParameterizedTest
    @CsvSource({"5,1,0.02,HOLDS", "5,0.5,0.02,HOLDS", "5,1.06,0.01,HOLDS", "5,1.3,0.02,FAILS", "2,1,0.02,UNDECIDED"})
    void aRegressionIsSignificantAndBeyondTheTolerance(int repeats, double factor, double scatter, Verdict verdict) {
        Campaign campaign = Cells.campaign(repeats, "a");
        Results before = Cells.results(campaign, cell -> Map.of(Cells.LATENCY.name(), noise(scatter)));
        Results after = Cells.results(campaign, cell -> Map.of(Cells.LATENCY.name(), factor * noise(scatter)));

        assertThat(Comparison.of(before, after, 0.1, Figure.ALL).verdict()).isEqualTo(verdict);
    }

    @Test
    void resultsOfAnotherMachineAreNotCompared(@TempDir Path folder) throws IOException {
        Results before = Cells.results(Cells.campaign(5, "a"), cell -> Map.of(Cells.LATENCY.name(), noise(0.02)));
        String json = Documents.toJson(
                Cells.results(Cells.campaign(5, "a"), cell -> Map.of(Cells.LATENCY.name(), 3 * noise(0.02))));
        Path after =
                Files.writeString(folder.resolve("results.json"), json.replaceAll("\"processor\" : \"", "$0Another "));

        Comparison comparison = Comparison.of(before, Results.read(after), 0.1, Figure.ALL);

        assertThat(comparison.verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(Cells.text(comparison)).contains("The machines differ");
    }

    private double noise(double deviation) {
        return Math.exp(deviation * random.nextGaussian());
    }

    @Test
    void theNumbersOfARankingStandInColumnsOfTheirOwn() {
        Results results = Cells.results(
                Cells.campaign(2, "a"), cell -> Map.of(Cells.LATENCY.name(), cell.repeat() == 1 ? 1.0 : 4.0));

        List<String> row = new Numbers(results).tables().get("ranking").rows().get(1);

        // The logarithms have the mean ln 2 and the standard error ln 2, and t is 12.706 with one degree of freedom.
        assertThat(row).startsWith("a", "none", "publish p50", "ms").endsWith("1");
        assertThat(Double.parseDouble(row.get(4))).isCloseTo(2, within(1e-9));
        assertThat(Math.log(Double.parseDouble(row.get(5))) / Math.log(2)).isCloseTo(1 - 12.706, within(1e-3));
        assertThat(Math.log(Double.parseDouble(row.get(6))) / Math.log(2)).isCloseTo(1 + 12.706, within(1e-3));
    }
}
