package org.brokercast.app.campaign.results;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.Map;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.compare.Comparison;
import org.brokercast.app.render.JunitXml;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.model.requirement.Verdict;
import org.junit.jupiter.api.Test;

/** Campaigns in which less was run than their figures or their plan suggest. */
class ThinResultsTest {
    private static final String MEDIAN = "publish p50";
    private static final String TAIL = "publish p99";
    private static final Map<String, Double> FIGURES = Map.of(MEDIAN, 1.0, TAIL, 2.0, Figure.MEMORY.name(), 9.0);

    /** In each figure, b looks a tenth of a. */
    private static Results againstABetterLooking(Findings b) {
        return Cells.results(
                Cells.campaign(5, "a", "b"),
                cell -> {
                    double value = (cell.broker().equals("a") ? 10 : 1)
                            * (1 + cell.repeat() * cell.broker().charAt(0) % 3 / 100.0);
                    return Map.of(MEDIAN, value, TAIL, value, Figure.MEMORY.name(), value);
                },
                cell -> cell.broker().equals("a") ? Cells.AMPLE : b);
    }

    private static Results alone(Findings findings) {
        return Cells.results(Cells.campaign(3, "a"), cell -> FIGURES, cell -> findings);
    }

    private static List<String> rankedFigures(Results results, String broker) {
        return results.rankings().get(0).figures().stream()
                .filter(line -> line.estimates().containsKey(broker))
                .map(line -> line.figure().name())
                .toList();
    }

    @Test
    void aBrokerOfTenOperationsHasNoLatencyAndCannotWinByItsMemory() {
        Results results = againstABetterLooking(Cells.ran(10, 1));

        assertThat(rankedFigures(results, "b")).containsExactly(Figure.MEMORY.name());
        assertThat(results.advice().get(0).brokers()).containsExactly("a");
        assertThat(Cells.text(CampaignReport.of(results)))
                .contains("b is left out of the choice", "too few operations");
    }

    @Test
    void aHundredOperationsGiveAMedianAndNoP99() {
        Results results = againstABetterLooking(Cells.ran(100, 1));

        assertThat(rankedFigures(results, "b")).contains(MEDIAN).doesNotContain(TAIL);
        assertThat(results.advice().get(0).brokers()).containsExactly("b");
        assertThat(Cells.text(CampaignReport.of(results))).containsPattern("publish p99 \\(ms\\).*too few");
    }

    @Test
    void aBrokerThatLowersTheQosCannotWinByIt() {
        Results results = againstABetterLooking(Cells.ran(10_000, 0));

        assertThat(results.advice().get(0).brokers()).containsExactly("a");
        assertThat(results.advice().get(0).text()).contains("allows only QoS 0");
    }

    @Test
    void aComparisonPassesOnlyOnWhatWasMeasured() {
        Results ample = alone(Cells.AMPLE);
        Results medians = alone(Cells.ran(100, 1));
        Results nothing = alone(Cells.ran(10, 1));
        List<Figure> latencies = Figure.ALL.stream()
                .filter(figure -> FIGURES.containsKey(figure.name()))
                .toList();

        assertThat(Comparison.of(ample, ample, 0.1, latencies).verdict()).isEqualTo(Verdict.HOLDS);
        assertThat(Comparison.of(ample, medians, 0.1, latencies).verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(Comparison.of(medians, medians, 0.1, latencies).verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(Comparison.of(nothing, nothing, 0.1, Figure.ALL).verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(Comparison.of(medians, medians, 0.1, Figure.ALL).notes()).anyMatch(note -> note.contains(TAIL));
        assertThat(Cells.text(Comparison.of(ample, alone(Cells.ran(10_000, 0)), 0.1, Figure.ALL)))
                .contains("Undecided", "QoS 0");
    }

    @Test
    void aRequirementDoesNotHoldAtALowerQos() {
        Results real = Results.read(Cells.FIXTURE);
        CellResult cell = real.cells().get(0);

        Results lowered = Results.of(
                real.campaign(), List.of(CellResult.finished(cell.cell(), "same", Cells.ran(10_000, 0), List.of())));

        assertThat(real.verdict()).isEqualTo(Verdict.HOLDS);
        assertThat(lowered.verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(JunitXml.of(CampaignReport.of(lowered))).contains("errors=\"1\"", "not run at QoS 1");
    }

    @Test
    void aCampaignCountsTheRepeatsThatFinished() {
        Campaign campaign = Cells.campaign(3, "a", "b");
        List<CellResult> cells = Cells.results(campaign, cell -> FIGURES).cells();

        assertThat(CampaignReport.of(Results.of(campaign, cells.subList(0, 4)))
                        .answer()
                        .certainty())
                .contains("Each broker was measured 2 times");
        assertThat(CampaignReport.of(Results.of(campaign, cells.subList(0, 5)))
                        .answer()
                        .certainty())
                .contains("The brokers were measured between 2 and 3 times each");
    }

    @Test
    void aJunitSuiteAlwaysHasATest() {
        Campaign campaign = Cells.campaign(2, "a");

        assertThat(JunitXml.of(CampaignReport.of(Cells.results(campaign, cell -> FIGURES))))
                .contains("tests=\"2\"")
                .doesNotContain("<skipped");
        assertThat(JunitXml.of(CampaignReport.of(Results.of(campaign, List.of()))))
                .contains("<testcase", "<error", "it has not run");
        assertThat(JunitXml.of(Report.of(new PlainAnswer("", "", ""), Map.of())))
                .contains("tests=\"1\"", "<skipped");
    }
}
