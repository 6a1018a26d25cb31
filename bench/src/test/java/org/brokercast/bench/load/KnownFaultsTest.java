package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.brokercast.model.requirement.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Faults whose verdict is known, each in virtual time. A test names the requirement that decides, and why. */
class KnownFaultsTest {
    private static SimulatedLoad load(String publishers, String subscribers, String stages) {
        return new SimulatedLoad(
                "{groups: [{name: out, count: 2, stay: true, topic: 'a/{client}', payload: 30, " + publishers
                        + "}, {name: in, count: 2, listen: true, " + subscribers + "}], stages: [" + stages + "]}");
    }

    private static SimulatedLoad steady() {
        return load("rate: 50/s", "filters: ['a/{client}']", "");
    }

    /** The findings that do not hold. */
    private static List<String> objections(LoadResult result) {
        return result.requirements().stream()
                .filter(finding -> finding.verdict() != Verdict.HOLDS)
                .map(finding -> finding.requirement().text() + " " + finding.verdict() + ": " + finding.detail())
                .toList();
    }

    @ParameterizedTest
    @ValueSource(strings = {"a/#", "$share/g/a/#"})
    void aDropExcusesNoLossOutsideIt(String filter) {
        LoadResult result = load(
                        "rate: 50/s", "filters: ['" + filter + "']", "{hold: 3s}, {drop: 50%, group: in}, {hold: 4s}")
                .with(Fault.always(Fault.Kind.DROP, 0.7))
                .run("lost<40%");

        assertThat(objections(result)).singleElement().asString().startsWith("lost<40% fails");
    }

    @Test
    void aDropLosesNothingOnAHealthyBroker() {
        LoadResult result = load("rate: 200/s", "filters: ['a/#']", "{hold: 1s}, {drop: 100%, group: in}, {hold: 4s}")
                .run("lost=0", "max<10ms", "recovery<1.2s");

        assertThat(objections(result)).isEmpty();
        assertThat(result.messages().missedWhileAway())
                .isGreaterThan(300)
                .isEqualTo(4000 - result.messages().due());
    }

    @Test
    void aKeptSessionIsNotSlowForTheTimeThatWeKeptItAway() {
        LoadResult result = load(
                        "rate: 20/s",
                        "filters: ['a/#'], connection: {session: kept, reconnect: 6s..6s}",
                        "{hold: 1s}, {drop: 100%, group: in}, {hold: 8s}")
                .run("lost=0", "max<50ms", "late=0");

        assertThat(objections(result)).isEmpty();
        assertThat(result.messages().delivered()).isEqualTo(720);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        CUT_PAYLOAD       | 400 messages came damaged
        OVERWRITE_PAYLOAD | 400 messages came damaged
        OVERWRITE_STAMP   | 400 messages came damaged
        OTHER_TOPIC       | 400 messages came on another topic, or to another subscriber
        OTHER_SUBSCRIBER  | 400 messages came on another topic, or to another subscriber
        LOWER_QOS         | 400 messages came at a lower QoS than was granted
        """)
    void anAlteredMessageFailsAnyRequirement(Fault.Kind kind, String why) {
        assertThat(objections(steady().with(Fault.always(kind, 1)).run("ack.p99<1s")))
                .containsExactly("messages arrive as they were sent fails: " + why);
    }

    @Test
    void aBrokerThatKeepsDroppingAfterASpikeHasNotRecovered() {
        LoadResult result = load("rate: 50/s", "filters: ['a/#']", "{hold: 2s}, {spike: 1s, to: 300%}, {hold: 5s}")
                .with(new Fault(Fault.Kind.DROP, 2000, Fault.FOR_GOOD, 0.9))
                .run("recovery<2s");

        assertThat(objections(result))
                .containsExactly("recovery<2s fails: the load ended before the broker had recovered");
    }

    @ParameterizedTest
    @CsvSource({"FREEZE,2001", "FREEZE,3500", "KILL,2001", "KILL,3500"})
    void aBrokerThatIsAwayForThreeSecondsAfterADropHasNotRecoveredInTwo(Fault.Kind kind, double atMs) {
        LoadResult result = load(
                        "rate: 50/s, connection: {reconnect: 50ms..100ms}",
                        "filters: ['a/#'], connection: {reconnect: 50ms..100ms}",
                        "{hold: 2s}, {drop: 50%, group: in}, {hold: 9s}")
                .with(new Fault(kind, atMs, 3000, 1))
                .run("recovery<2s");

        assertThat(objections(result).get(0)).startsWith("recovery<2s fails: the longest recovery took");
    }

    @Test
    void aConnectCountsFromItsFirstTry() {
        LoadResult result = load("rate: 50/s", "filters: ['a/#']", "{hold: 1s}, {drop: 50%, group: in}, {hold: 6s}")
                .with(new Fault(Fault.Kind.REFUSE_CONNECT, 1000, 1100, 1))
                .run("connect.max<500ms");

        assertThat(objections(result))
                .singleElement()
                .asString()
                .startsWith("connect.max<500ms fails: 20 % of 5 connects");
    }

    @Test
    void aDroppedClientWhoseConnectGetsNoAnswerIsNotConnected() {
        LoadResult result = load("rate: 50/s", "filters: ['a/#']", "{hold: 1s}, {drop: 50%, group: in}, {hold: 1.2s}")
                .with(Fault.always(Fault.Kind.IGNORE_CONNECT, 1))
                .run("lost=0");

        assertThat(objections(result))
                .containsExactly("the whole load is carried fails: 1 client had no working connection");
    }

    @Test
    void aLoadThatEndsEarlyStillKnowsWhatWasLostLongBefore() {
        SimulatedLoad load = steady().with(new Fault(Fault.Kind.DROP, 0, 1000, 1));
        load.durationMs = 9000;
        load.time.at(7000, () -> load.shared.stop.complete("The broker died."));
        LoadResult result = load.run();

        assertThat(List.of(result.messages().lost(), result.messages().unsettled()))
                .containsExactly(100L, 0L);
    }

    @Test
    void aPublishThatIsNeverAnsweredDoesNotMakeTheLedgerGrow() {
        SimulatedLoad load = steady().with(new Fault(Fault.Kind.NO_ANSWER, 0, 20, 1));
        load.durationMs = 30_000;

        assertThat(load.run().troubles().unknown()).isEqualTo(2);
        assertThat(load.shared.ledger.remembered()).isLessThan(60);
    }

    @ParameterizedTest
    @EnumSource(names = {"KILL", "FREEZE"})
    void idleClientsNoticeThatTheBrokerIsGone(Fault.Kind kind) {
        LoadResult result = new SimulatedLoad("{count: 10, idle: true}")
                .with(new Fault(kind, 1000, Fault.FOR_GOOD, 1))
                .run("errors=0");

        assertThat(result.connected()).isZero();
        assertThat(result.stoppedBy()).contains("no longer answers");
        assertThat(result.verdict()).isEqualTo(Verdict.UNDECIDED);
    }

    @Test
    void aStallShowsUnderPublishersWithoutASchedule() {
        SimulatedLoad load = new SimulatedLoad("{count: 1, stay: true, think: 0..0ms, connection: {inFlight: 4}}");
        load.durationMs = 12_000;
        LoadResult result =
                load.with(new Fault(Fault.Kind.FREEZE, 1000, 10_000, 1)).run("p99<100ms");

        assertThat(result.latencies().acknowledgement().p99Ms()).isLessThan(100);
        assertThat(objections(result))
                .containsExactly(
                        "p99<100ms fails: the broker held the publishers up, so that for 82.5 % of the time a message would have taken longer, and 1 % are allowed to");
        assertThat(load.truth.breaches).isEmpty();
    }

    @Test
    void aMessageAfterTheDeadlineIsNoPassUnlessThatIsAllowed() {
        Fault late = Fault.always(Fault.Kind.WITHHOLD, 1);

        assertThat(objections(steady().with(late).run("lost=0")))
                .containsExactly("lost=0 fails: 0 of 400 deliveries were lost, and 400 came only after the deadline");
        assertThat(objections(steady().with(late).run("lost=0", "late<=400"))).isEmpty();
    }

    @Test
    void aNewSubscriptionIsDueTheRetainedMessages() {
        String fleet = """
            {groups: [{name: out, count: 60, stay: true, rate: 2/s, topic: 'a/{client}', message: {retain: true}},
                      {name: in, count: 1, listen: true, filters: ['a/#']}],
             stages: [{hold: 1s}, {drop: 100%, group: in}, {hold: 3s}]}""";
        SimulatedLoad load = new SimulatedLoad(fleet);
        LoadResult result = load.run("lost=0");

        assertThat(load.truth.retainedWithheld).isEqualTo(60 - 1 - SimulatedBroker.QUEUE);
        assertThat(result.messages().lost()).isEqualTo(load.truth.retainedWithheld);
        assertThat(objections(result)).singleElement().asString().startsWith("lost=0 fails: 19 of");
    }

    @ParameterizedTest
    @CsvSource({"1,kept,0", "2,kept,0", "1,clean,20", "2,clean,40"})
    void whatALinkSwallowsIsSentAgainOrUnknownAndNeverLost(int qos, String session, int unknown) {
        String habits = "qos: " + qos + ", connection: {session: " + session + ", reconnect: 20ms..50ms}";
        SimulatedLoad load = load("rate: 100/s, " + habits, "filters: ['a/#'], " + habits, "");
        load.delayMs = 25;
        LoadResult result = load.with(
                        new Fault(Fault.Kind.BREAK_LINK, 1000, 0, 1), new Fault(Fault.Kind.BREAK_LINK, 2500, 0, 1))
                .run("lost=0");

        assertThat(result.messages().lost()).isZero();
        assertThat(result.troubles().unknown()).isEqualTo(unknown);
        assertThat(objections(result)).contains("no connection is lost fails: 8 connections broke");
        assertThat(load.truth.breaches).isEmpty();
    }

    @Test
    void aRefusalIsNoLoss() {
        LoadResult result =
                steady().with(new Fault(Fault.Kind.REFUSE, 1000, 1000, 1)).run("lost=0");

        assertThat(List.of(
                        result.messages().lost(),
                        result.messages().due(),
                        result.troubles().overQuota()))
                .containsExactly(0L, 300L, 100L);
        assertThat(objections(result)).containsExactly("the whole load is carried fails: 100 messages met a refusal");
    }

    @Test
    void aPublishWithoutAnAnswerLeavesItsLossOpen() {
        SimulatedLoad load = steady();
        load.receiveMaximum = 60;

        assertThat(objections(
                        load.with(new Fault(Fault.Kind.IGNORE, 0, 1000, 1)).run("lost=0", "lost<50%")))
                .containsExactly(
                        "lost=0 undecided: 0 of 300 deliveries were lost; of 100 others it is not known whether they would have come",
                        "the whole load is carried undecided: 100 messages got no answer");
    }

    @Test
    void aPlaceInTheWindowIsNotFreedByTheDeadline() {
        SimulatedLoad load = steady();
        load.receiveMaximum = 10;
        LoadResult result = load.with(Fault.always(Fault.Kind.NO_ANSWER, 1)).run("errors=0");

        assertThat(List.of(result.messages().sent(), result.messages().unsent()))
                .containsExactly(20L, 380L);
        assertThat(load.truth.breaches).isEmpty();
    }

    @Test
    void whatOurOwnPauseCostsIsNotHeldAgainstTheBroker() {
        LoadResult result = load("rate: 100/s", "filters: ['a/#']", "")
                .with(new Fault(Fault.Kind.OWN_PAUSE, 3300, 400, 1))
                .run("lost=0", "p99<50ms");

        assertThat(result.messages().lost())
                .isPositive()
                .isEqualTo(result.troubles().lostNearOwnPause());
        assertThat(objections(result))
                .hasSize(2)
                .allMatch(text -> text.matches(".* undecided: .*, but Brokercast's own delays may be the cause"));
    }

    @Test
    void aDistantBrokerGetsAsManyInFlightAsItAllows() {
        String fleet = "{count: 1, stay: true, rate: 3000/s%s}";
        SimulatedLoad usual = new SimulatedLoad(fleet.formatted(""));
        SimulatedLoad narrow = new SimulatedLoad(fleet.formatted(", connection: {inFlight: 64}"));
        SimulatedLoad limited = new SimulatedLoad(fleet.formatted(""));
        limited.receiveMaximum = 64;
        Stream.of(usual, narrow, limited).forEach(load -> {
            load.delayMs = 25;
            load.durationMs = 2000;
        });

        assertThat(objections(usual.run("p99<60ms"))).isEmpty();
        assertThat(objections(narrow.run("p99<60ms")))
                .hasSize(2)
                .allMatch(text -> text.matches(".* undecided: .*our own in-flight window.*"));
        assertThat(objections(limited.run("p99<60ms"))).hasSize(2).allMatch(text -> text.contains(" fails: "));
    }

    @Test
    void aSpikeThatTheDurationCutsOffIsNoPass() {
        SimulatedLoad load = load("rate: 50/s", "filters: ['a/#']", "{hold: 10s}, {spike: 1s, to: 300%}");
        load.durationMs = 3000;
        LoadResult result = load.run("lost=0");

        assertThat(result.requirements()).allMatch(finding -> finding.verdict() == Verdict.UNDECIDED);
        assertThat(result.notRun()).get().asString().contains("stages take 11s");
    }
}
