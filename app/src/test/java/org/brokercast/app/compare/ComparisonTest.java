package org.brokercast.app.compare;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.results.Cells;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.model.requirement.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In these cells, a capacity that is left out was out of reach, at some tens of clients. */
class ComparisonTest {
    private static final Campaign CAMPAIGN = Cells.campaign(3, "a");
    private static final String LATENCY = Cells.LATENCY.name();

    @ParameterizedTest
    @CsvSource({",5,FAILS", ",5000,UNDECIDED", "5,,HOLDS", "5000,,UNDECIDED", ",,HOLDS", "100,95,HOLDS", "100,85,FAILS"
    })
    void aCapacityThatWasOutOfReachIsALowerBound(Double before, Double after, Verdict verdict) {
        Comparison comparison = Comparison.of(withCapacity(before), withCapacity(after), 0.1, Figure.ALL);

        assertThat(comparison.verdict()).isEqualTo(verdict);
        assertThat(Cells.text(comparison).contains("out of reach")).isEqualTo(before == null || after == null);
    }

    @ParameterizedTest
    @ValueSource(doubles = {0.9, 1, 1.47})
    void anIntervalThatReachesPastTheToleranceIsNoPass(double factor) {
        Results before = Cells.results(CAMPAIGN, cell -> Map.of(LATENCY, Math.pow(3, cell.repeat())));
        Results after = Cells.results(CAMPAIGN, cell -> Map.of(LATENCY, factor * Math.pow(3, cell.repeat())));

        Comparison comparison = Comparison.of(before, after, 0.1, Figure.ALL);

        // The logarithms have a deviation of ln 3 on each side, and Student's t for 4 degrees of freedom is 2.776.
        double worst = factor * Math.exp(2.776 * Math.log(3) * Math.sqrt(2.0 / 3));
        assertThat(comparison.changes().get(0).worsening().high()).isCloseTo(worst, withinPercentage(0.1));
        assertThat(comparison.verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(comparison.reasons()).singleElement().asString().contains(LATENCY, "more repeats");
    }

    @Test
    void aFigureThatOneSideLacksIsNoPassUnlessItIsLeftOut() {
        Results before = Cells.results(CAMPAIGN, cell -> Map.of(LATENCY, 1.0, Figure.MEMORY.name(), 9.0));
        Results after = Cells.results(CAMPAIGN, cell -> Map.of(LATENCY, 1.0));

        assertThat(Cells.text(Comparison.of(before, after, 0.1, Figure.ALL)))
                .contains("Undecided", "3 of 3 repeats before and 0 of 3 after");
        assertThat(Comparison.of(before, after, 0.1, List.of(Cells.LATENCY)).verdict())
                .isEqualTo(Verdict.HOLDS);
        assertThat(Cells.text(Comparison.of(before, after, 0.1, List.of(Figure.CPU))))
                .contains("Undecided", "No figure was measured");
    }

    @Test
    void aRepeatThatFailedInTheLaterRunIsNoPass() {
        Results before = Cells.results(Cells.campaign(4, "a"), cell -> Map.of(LATENCY, 1.0));
        List<CellResult> cells = new ArrayList<>(before.cells());
        cells.set(0, CellResult.failed(cells.get(0).cell(), "The broker died", List.of()));

        assertThat(Cells.text(Comparison.of(before, Results.of(before.campaign(), cells), 0.1, Figure.ALL)))
                .contains("Undecided", "failed in the later run");
    }

    private static Results withCapacity(Double clients) {
        return Cells.results(
                CAMPAIGN,
                cell -> clients == null ? Map.of(LATENCY, 1.0) : Map.of(LATENCY, 1.0, Figure.CAPACITY.name(), clients));
    }
}
