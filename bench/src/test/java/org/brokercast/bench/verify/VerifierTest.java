package org.brokercast.bench.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Progress;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Traffic;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.stats.Claim;
import org.junit.jupiter.api.Test;

class VerifierTest {
    private static final Case.Result CALM = new Case.Result(0.1, 0, null, null, null, null);
    private static final Claim CLAIM = Claim.requirement(0.9, null, 0.05, 0.05);
    private static final Hypothesis SESSIONS = new Hypothesis(CLAIM, 10, 50);

    @Test
    void slowSessionsFailARequirement() {
        assertThat(after(80, 79, CALM).verdict()).isEqualTo(Verdict.FAILS);
    }

    @Test
    void sessionsThatWereSlowThroughOurOwnLagLeaveItUndecided() {
        Verification verification = after(80, 10, CALM);

        assertThat(verification.verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(verification.reason()).contains("recorder lagged");
        assertThat(after(80, 79, new Case.Result(0.1, 0.5, null, null, null, null))
                        .verdict())
                .isEqualTo(Verdict.UNDECIDED);
    }

    @Test
    void aRecorderWithNoTimeToSpareProvesNothing() {
        assertThat(after(1, 1, CALM).verdict()).isEqualTo(Verdict.HOLDS);
        assertThat(after(1, 1, new Case.Result(0.99, 0, null, null, null, null)).verdict())
                .isEqualTo(Verdict.UNDECIDED);
    }

    @Test
    void repeatsThatDecideNothingAloneDecideTogether() {
        Evidence half = gather(1, 1, 700, CALM);

        assertThat(Verification.of(SESSIONS, half).verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(Verification.of(SESSIONS, half.then(half)).verdict()).isEqualTo(Verdict.HOLDS);
    }

    @Test
    void oneLostMessageFailsARequirementThatAllowsNone() {
        Evidence lossy = gather(
                1,
                1,
                2000,
                new Case.Result(
                        0.1, 0, null, null, new Traffic(1, List.of(), new Messages(99, 0, 1, 0, 0, null)), null));

        assertThat(Verification.of(SESSIONS, lossy).verdict()).isEqualTo(Verdict.HOLDS);
        assertThat(Verification.of(new Hypothesis(CLAIM, 10, 50, Scope.SESSIONS, true), lossy)
                        .verdict())
                .isEqualTo(Verdict.FAILS);
    }

    @Test
    void aMessageThatMayBeLostLeavesItOpenAndAnAlteredOneFailsAnyTest() {
        Function<Messages, Evidence> seeing = messages ->
                gather(1, 1, 2000, new Case.Result(0.1, 0, null, null, new Traffic(1, List.of(), messages), null));
        Evidence open = Evidence.NONE.then(seeing.apply(new Messages(99, 0, 0, 1, 0, null)));
        Evidence altered =
                Evidence.NONE.then(seeing.apply(new Messages(99, 0, 0, 0, 0, new Messages.Faults(0, 0, 0, 0, 1))));

        assertThat(Verification.of(SESSIONS, open).verdict()).isEqualTo(Verdict.HOLDS);
        assertThat(Verification.of(new Hypothesis(CLAIM, 10, 50, Scope.SESSIONS, true), open)
                        .verdict())
                .isEqualTo(Verdict.UNDECIDED);
        assertThat(Verification.of(SESSIONS, altered).verdict()).isEqualTo(Verdict.FAILS);
    }

    private static Verification after(double slowestMs, double withoutLagMs, Case.Result result) {
        return Verification.of(SESSIONS, gather(slowestMs, withoutLagMs, 2000, result));
    }

    private static Evidence gather(double slowestMs, double withoutLagMs, int sessions, Case.Result result) {
        Verifier verifier =
                new Verifier(SESSIONS, Profile.DEFAULT, Evidence.NONE, Duration.ofMinutes(1), Progress.SILENT);
        IntStream.range(0, sessions)
                .forEach(rank -> verifier.session(new Watcher.SessionResult(rank, slowestMs, withoutLagMs)));
        return verifier.evidence(result);
    }
}
