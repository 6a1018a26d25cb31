package org.brokercast.bench.record;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.Traffic;
import org.brokercast.model.requirement.Counted;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.search.Probe;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A recorded case against its requirements, on rows that the test makes up. */
class CaseJudgeTest {
    private Case spec = new Case(0, Role.CAPACITY, 2, Profile.DEFAULT, 1000, null);
    private final List<Row> rows = new ArrayList<>();
    private Messages messages = new Messages(100, 0, 0, 0, 0, null);
    private double lagShare;
    private long broken;
    private long lostNearOwnPause;

    private void add(Operation operation, int times, double ms, boolean success) {
        for (int i = 0; i < times; i++) {
            rows.add(new Row(
                    new Row.Place(0, 0, rows.size(), 0, Phase.MEASURE, rows.size(), rows.size()),
                    operation,
                    true,
                    0,
                    new Features(),
                    new Row.Outcome(
                            ms, success ? Row.Ending.SUCCEEDED : Row.Ending.REFUSED, "", 0, 0, 0, 0, false, 0, ms)));
        }
    }

    private CaseJudge.Judged judged(String... rules) {
        CaseJudge judge = new CaseJudge(spec, Requirement.parse(List.of(rules)));
        rows.forEach(judge::add);
        judge.account(broken, Map.of(Counted.LOST, lostNearOwnPause));
        return judge.finish(new Case.Result(0.1, lagShare, null, null, new Traffic(1, List.of(), messages), null));
    }

    private List<String> notHolding(String... rules) {
        return judged(rules).findings().stream()
                .filter(finding -> finding.verdict() != Verdict.HOLDS)
                .map(finding -> finding.requirement().text() + " " + finding.verdict() + ": " + finding.detail())
                .toList();
    }

    @Test
    void eachPercentileGoesByItsOwnOperation() {
        add(Operation.PUBLISH, 400, 10, true);
        add(Operation.SUBSCRIBE, 98, 10, true);
        add(Operation.SUBSCRIBE, 2, 2000, true);
        assertThat(notHolding("p99<50ms", "subscribe.p99<1s", "lost=0"))
                .containsExactly("subscribe.p99<1s fails: 2 % of 100 subscribes took longer, and 1 % are allowed to");
        assertThat(CapacitySearch.outcomeOf(judged("p99<50ms", "subscribe.p99<1s")))
                .isEqualTo(Probe.Outcome.MISSED);
        assertThat(CapacitySearch.outcomeOf(judged("p99<50ms", "lost=0"))).isEqualTo(Probe.Outcome.MET);
    }

    @Test
    void aFailedOperationOfAnyKindCountsAsSlowOrAgainstTheWholeLoad() {
        add(Operation.PUBLISH, 98, 10, true);
        add(Operation.CONNECT, 2, 10, false);
        assertThat(notHolding("p99<50ms"))
                .containsExactly(
                        "p99<50ms fails: 2 % of 100 publishes took longer or never came, and 1 % are allowed to");
        assertThat(notHolding("lost=0", "errors<2"))
                .containsExactly(
                        "errors<2 fails: 2 errors", "the whole load is carried fails: 2 messages could not be sent");
    }

    @Test
    void aBrokenConnectionOrADamagedMessageFailsAnyRequirement() {
        add(Operation.PUBLISH, 400, 10, true);
        broken = 1;
        messages = new Messages(100, 0, 0, 0, 0, new Messages.Faults(0, 0, 3, 0, 0));
        assertThat(notHolding("p99<50ms"))
                .containsExactly(
                        "messages arrive as they were sent fails: 3 messages came damaged",
                        "no connection is lost fails: 1 connection broke");
    }

    @Test
    void whatMayBeOurOwnDoingIsNeitherAMissNorAPass() {
        add(Operation.PUBLISH, 400, 60, true);
        lagShare = 0.5;
        messages = new Messages(99, 0, 1, 0, 0, null);
        lostNearOwnPause = 1;
        assertThat(notHolding("p99<50ms", "lost=0"))
                .hasSize(2)
                .allMatch(text -> text.contains("undecided") && text.endsWith("own delays may be the cause"));
        assertThat(CapacitySearch.outcomeOf(judged("p99<50ms"))).isEqualTo(Probe.Outcome.UNCLEAR);
    }

    @Test
    void fewLatenciesShowAMissButNoCapacity() {
        add(Operation.PUBLISH, 150, 10, true);
        assertThat(CapacitySearch.outcomeOf(judged("p99<50ms"))).isEqualTo(Probe.Outcome.ABORTED);
        assertThat(CapacitySearch.outcomeOf(judged("p99<5ms"))).isEqualTo(Probe.Outcome.MISSED);
    }

    @Test
    void aCaseThatEndsBeforeItsStagesNeverHolds(@TempDir Path folder) throws IOException {
        Profile staged = Profile.read(Files.writeString(
                folder.resolve("p.yaml"), "{stay: true, rate: 1/s, stages: [{hold: 5s}, {spike: 5s, to: 300%}]}"));
        spec = new Case(0, Role.CAPACITY, 2, staged, 4000, null);
        add(Operation.PUBLISH, 400, 10, true);
        assertThat(judged("p99<50ms").findings())
                .noneMatch(finding -> finding.verdict() == Verdict.HOLDS)
                .last()
                .extracting(Finding::detail)
                .isEqualTo("The profile's stages take 10s, and only 4s of them were run.");
    }
}
