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

        assertThat(Training.better(holder, withError(0.08), Candidate::selectionError))
                .isSameAs(holder);
        assertThat(Training.better(holder, withError(null), Candidate::selectionError))
                .isSameAs(holder);
        assertThat(Training.better(holder, clearlyBetter, Candidate::selectionError))
                .isSameAs(clearlyBetter);
    }

    @Test
    void aRivalThatIsRightOnlyAboutTheHeldOutCasesLoses() {
        Candidate holder = withError(0.10);
        Candidate alwaysSlow = withError(0.04);

        assertThat(Training.better(holder, alwaysSlow, each -> each == holder ? 0.05 : 0.4))
                .isSameAs(holder);
        assertThat(Training.better(holder, alwaysSlow, each -> null)).isSameAs(holder);
    }

    private static Candidate withError(Double error) {
        return new Candidate(null, error, List.of(), List.of(), false);
    }
}
