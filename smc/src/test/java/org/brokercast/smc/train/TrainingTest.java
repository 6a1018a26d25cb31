package org.brokercast.smc.train;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.brokercast.smc.train.Training.Candidate;
import org.junit.jupiter.api.Test;

class TrainingTest {
    @Test
    void aRivalWinsOnlyWithAClearlySmallerError() {
        Candidate holder = withError(0.09);
        Candidate clearlyBetter = withError(0.05);

        assertThat(Training.better(holder, withError(0.08))).isSameAs(holder);
        assertThat(Training.better(holder, withError(null))).isSameAs(holder);
        assertThat(Training.better(holder, clearlyBetter)).isSameAs(clearlyBetter);
    }

    private static Candidate withError(Double error) {
        return new Candidate(null, error, List.of(), List.of(), false);
    }
}
