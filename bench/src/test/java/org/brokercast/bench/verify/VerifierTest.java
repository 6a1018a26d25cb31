package org.brokercast.bench.verify;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.Progress;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.requirement.Counted;
import org.brokercast.model.requirement.Counts;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.Method;
import org.brokercast.model.requirement.Remedy;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.stats.Rigour;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The live test's verdicts, on sessions and counts that the test makes up. */
class VerifierTest {
    private static final Rigour RIGOUR = new Rigour(null, 0.05, 0.05);
    private static final String RULE = "session.p90<50ms";
    private static final String LAGGED = RULE + " undecided: the recorder lagged, so the outcome may be its own doing";

    private Profile profile = Profile.DEFAULT;
    private Counts counts = Counts.NONE.plus(Counted.DUE, 100);
    private boolean lagged;
    private boolean saturated;

    private List<VerifyPlan> plans(String... rules) {
        return VerifyPlan.of(10, Requirement.parse(List.of(rules)), profile, RIGOUR);
    }

    private Evidence gather(VerifyPlan plan, double slowestMs, double withoutLagMs, int sessions) {
        Verifier verifier = new Verifier(plan, profile, Evidence.NONE, Duration.ofMinutes(1), Progress.SILENT);
        IntStream.range(0, sessions)
                .forEach(rank -> verifier.session(new Watcher.SessionResult(rank, slowestMs, withoutLagMs)));
        return verifier.evidence(counts, lagged, saturated);
    }

    private Verification after(double slowestMs, double withoutLagMs, String... rules) {
        return plans(rules).stream()
                .map(plan -> Verification.of(plan, gather(plan, slowestMs, withoutLagMs, 2000)))
                .reduce(Verification::and)
                .orElseThrow();
    }

    /** The findings that do not hold. The verdict must be the worst of theirs. */
    private static List<String> against(Verification test) {
        assertThat(Finding.verdictOn(test.requirements())).contains(test.verdict());
        return test.requirements().stream()
                .filter(finding -> finding.verdict() != Verdict.HOLDS)
                .map(finding -> finding.requirement().text() + " " + finding.verdict() + ": " + finding.detail())
                .toList();
    }

    @Test
    void slowSessionsFailARequirement() {
        assertThat(against(after(80, 79, RULE)))
                .containsExactly(RULE + " fails: about 0 % of 2,000 sessions were in time");
    }

    @Test
    void sessionsThatWereSlowThroughOurOwnLagLeaveItUndecided() {
        assertThat(against(after(80, 10, RULE))).containsExactly(LAGGED);
        lagged = true;
        assertThat(against(after(80, 79, RULE))).containsExactly(LAGGED);
        assertThat(after(80, 79, RULE).remedy()).isEqualTo(Remedy.LESS_WORK_FOR_US);
    }

    @Test
    void aRecorderWithNoTimeToSpareProvesNothing() {
        assertThat(against(after(1, 1, RULE))).isEmpty();
        saturated = true;
        assertThat(against(after(1, 1, RULE))).containsExactly(LAGGED);
        assertThat(after(1, 1, "lost=0").verdict()).isEqualTo(Verdict.UNDECIDED);
    }

    @Test
    void repeatsThatDecideNothingAloneDecideTogether() {
        VerifyPlan plan = plans(RULE).get(0);
        Evidence half = gather(plan, 1, 1, 700);
        assertThat(against(Verification.of(plan, half)))
                .containsExactly(RULE + " undecided: the time ran out before the evidence was clear");
        assertThat(against(Verification.of(plan, half.then(half)))).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
LOST       | lost=0       | lost=0 fails: 1 of 100 deliveries were lost
LATE       | lost=0       | lost=0 fails: 0 of 100 deliveries were lost, and 1 came only after the deadline
OPEN       | lost=0       | lost=0 undecided: 0 of 100 deliveries were lost; of 1 others it is not known whether they would have come
DUPLICATED | duplicated=0 | duplicated=0 fails: 1 of 100 deliveries came twice
""")
    void aCountMattersOnlyWhereARuleLimitsIt(Counted what, String rule, String finding) {
        counts = counts.plus(what, 1);
        assertThat(against(after(1, 1, RULE))).isEmpty();
        assertThat(against(after(1, 1, RULE, rule))).containsExactly(finding);
        assertThat(against(after(1, 1, rule))).containsExactly(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
DAMAGED    | messages arrive as they were sent fails: 1 message came damaged
DOWNGRADED | messages arrive as they were sent fails: 1 message came at a lower QoS than was granted
BROKEN     | no connection is lost fails: 1 connection broke
""")
    void anAlteredMessageOrABrokenConnectionFailsAnyTest(Counted what, String finding) {
        counts = counts.plus(what, 1);
        assertThat(against(after(1, 1, RULE))).containsExactly(finding);
    }

    @Test
    void theEvidenceOfAnOlderCellKeepsItsVerdict() {
        VerifyPlan plan = plans(RULE, "lost=0").get(0);
        List<Double> windows = gather(plan, 1, 1, 2000).windows();
        LongFunction<Evidence> losing =
                lost -> Evidence.NONE.then(new Evidence(windows, windows, 2000, lost, false, false, 9, null, null));
        assertThat(against(Verification.of(plan, losing.apply(0)))).isEmpty();
        assertThat(Verification.of(plan, losing.apply(0)).requirements())
                .as("nothing on what it never counted")
                .allMatch(Finding::written);
        assertThat(against(Verification.of(plan, losing.apply(2))))
                .containsExactly("lost=0 fails: 2 deliveries were lost");
    }

    @Test
    void ofSeveralPercentilesTheWorstGivesTheFigures() {
        Verification test = after(80, 80, "session.p90<1s", RULE, "lost=0");
        assertThat(against(test)).singleElement().asString().startsWith(RULE + " fails");
        assertThat(test.withinMs()).isEqualTo(50);
        assertThat(test.requirements()).filteredOn(Finding::written).hasSize(3);
    }

    @Test
    void stagesAndAMaximumGoByWhatWasObserved(@TempDir Path folder) throws IOException {
        assertThat(against(after(80, 80, "max<50ms")))
                .containsExactly("max<50ms fails: 100 % of 2,000 publishes took longer, and 0 % are allowed to");
        profile = Profile.read(Files.writeString(
                folder.resolve("p.yaml"), "{stay: true, rate: 1/s, stages: [{hold: 5s}, {spike: 5s, to: 300%}]}"));
        VerifyPlan plan = plans("p99<50ms").get(0);
        Evidence quick = gather(plan, 1, 1, 99);

        assertThat(plan.introduce(profile, Duration.ofHours(1))).contains("for 10s", "the profile has stages");
        assertThat(Verification.of(plan, quick).method()).isEqualTo(Method.OBSERVED);
        assertThat(against(Verification.of(plan, quick)))
                .containsExactly("p99<50ms undecided: it takes 100 latencies to tell, and there were 99");
        assertThat(against(Verification.of(plan, quick.then(gather(plan, 80, 80, 1)))))
                .isEmpty();
        assertThat(against(Verification.of(plan, quick.then(gather(plan, 80, 80, 2)))))
                .singleElement()
                .asString()
                .startsWith("p99<50ms fails: 1.98 % of 101");

        VerifyPlan forecast = VerifyPlan.ofForecast(
                new Forecast(10, 50, 0.5, 0, 1, 0, 1), Scope.SESSIONS, List.of(), profile, RIGOUR);
        assertThat(against(Verification.of(forecast, quick)))
                .containsExactly("the forecast fails: about 100 % of 99 sessions were in time");
        assertThat(against(Verification.of(forecast, quick.then(gather(forecast, 80, 80, 60)))))
                .isEmpty();
    }
}
