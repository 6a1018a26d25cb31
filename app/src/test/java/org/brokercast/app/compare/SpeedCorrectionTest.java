package org.brokercast.app.compare;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.results.Cells;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.SpeedControl;
import org.junit.jupiter.api.Test;

class SpeedCorrectionTest {
    private static final Cap CAP = new Cap(5);

    @Test
    void aSlowerReferenceIsTakenOutOfCapacityAndCpuTimeAndMakesLatenciesIncomparable() {
        CellResult later = cell(new SpeedControl(false, 200.0));
        SpeedCorrection correction =
                new SpeedCorrection(CAP, List.of(cell(new SpeedControl(false, 100.0))), List.of(later));

        assertThat(correction.factor(Figure.CAPACITY, later.findings())).isEqualTo(2);
        assertThat(correction.factor(Figure.CPU, later.findings())).isEqualTo(0.5);
        assertThat(correction.comparable(Cells.LATENCY)).isFalse();
        assertThat(correction.obstacle("a")).contains("--reference 100");
    }

    @Test
    void resultsWithoutACanaryAreComparedAsMeasured() {
        CellResult later = cell(new SpeedControl(true, 200.0));
        SpeedCorrection correction = new SpeedCorrection(CAP, List.of(cell(null)), List.of(later));

        assertThat(correction.factor(Figure.CAPACITY, later.findings())).isEqualTo(1);
        assertThat(correction.factor(Figure.CPU, later.findings())).isEqualTo(1);
        assertThat(correction.comparable(Cells.LATENCY)).isTrue();
    }

    private static CellResult cell(SpeedControl speed) {
        ObjectNode tree = (ObjectNode)
                Documents.toTree(Results.read(Cells.FIXTURE).cells().get(0));
        ((ObjectNode) tree.at("/findings/setup")).set("speed", speed == null ? null : Documents.toTree(speed));
        return Documents.fromTree(tree, CellResult.class, "cell");
    }
}
