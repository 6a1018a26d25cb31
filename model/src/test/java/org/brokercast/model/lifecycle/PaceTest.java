package org.brokercast.model.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import org.brokercast.model.document.Documents;
import org.brokercast.model.workload.LoadStage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PaceTest {

    private final Pace pace = new Pace(
            List.of(stage("{'ramp': '1s'}"), stage("{'hold': '1s'}"), stage("{'spike': '1s', 'to': '500%'}")), 2);

    @ParameterizedTest
    @CsvSource({"500,250", "1000,1000", "2000,3000", "2500,8000", "3000,13000", "4000,15000"})
    void workIsTheAreaUnderTheLevel(double ms, double work) {
        assertThat(pace.workAt(ms)).isCloseTo(work, within(1e-6));
        assertThat(pace.timeOf(work)).isCloseTo(ms, within(1e-6));
    }

    private static LoadStage stage(String json) {
        return Documents.fromJson(json.replace('\'', '"'), LoadStage.class, json);
    }
}
