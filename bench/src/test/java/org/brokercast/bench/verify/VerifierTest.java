package org.brokercast.bench.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.stream.IntStream;
import org.brokercast.bench.run.Watcher;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Case;
import org.brokercast.smc.stats.Claim;
import org.brokercast.smc.stats.Verdict;
import org.junit.jupiter.api.Test;

class VerifierTest {
    private static final Case.Result CALM = new Case.Result(0.1, 0, null, null);

    @Test
    void slowSessionsFailARequirement() {
        assertThat(after(80, 79).conclude(CALM).verdict()).isEqualTo(Verdict.FAILS);
    }

    @Test
    void sessionsThatWereSlowThroughOurOwnLagLeaveItUndecided() {
        Verification verification = after(80, 10).conclude(CALM);

        assertThat(verification.verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(verification.reason()).contains("recorder lagged");
        assertThat(after(80, 79).conclude(new Case.Result(0.1, 0.5, null, null)).verdict())
                .isEqualTo(Verdict.UNDECIDED);
    }

    @Test
    void aRecorderWithNoTimeToSpareProvesNothing() {
        assertThat(after(1, 1).conclude(CALM).verdict()).isEqualTo(Verdict.HOLDS);
        assertThat(after(1, 1).conclude(new Case.Result(0.99, 0, null, null)).verdict())
                .isEqualTo(Verdict.UNDECIDED);
    }

    private static Verifier after(double slowestMs, double withoutLagMs) {
        Verifier verifier =
                new Verifier(Claim.requirement(0.9, null, 0.05, 0.05), 10, 50, Duration.ofMinutes(1), Progress.SILENT);
        IntStream.range(0, 2000)
                .forEach(rank -> verifier.session(new Watcher.SessionResult(rank, slowestMs, withoutLagMs)));
        return verifier;
    }
}
