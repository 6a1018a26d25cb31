package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;
import org.brokercast.engine.ledger.Acceptance;
import org.brokercast.engine.ledger.Inbox;
import org.brokercast.engine.ledger.Ledger;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.MissingDeliveries;
import org.brokercast.engine.tally.OnWorkers;
import org.brokercast.engine.tally.Tally;
import org.brokercast.engine.tally.Timeline;
import org.brokercast.model.document.Documents;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Reason;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Topics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The judges alone, on counts and latencies that the test makes up. */
class LoadJudgeTest {
    private static final String PAIR =
            "groups: [{name: out, count: 2, stay: true, rate: 10/s, topic: a}, {name: in, count: 1, listen: true, filters: [a]}]";

    private static final String VISITORS =
            PAIR.replace("stay: true, rate: 10/s", "think: 100..100ms, weights: {publish: 5, subscribe: 1}");

    private SimulatedLoad site = new SimulatedLoad(PAIR);
    private final Timeline timeline = new Timeline(site.plan(), site.broker(), new LoadWatcher() {});
    private final Tally total = timeline.total;
    private int connected = 3;
    private double busy;
    private OnWorkers workers;

    /** Takes counts such as {@code LOST=3/1}, where the second number is the part that may be our own doing. */
    private void count(String counts) {
        for (String each : counts == null ? new String[0] : counts.split(" ")) {
            String[] parts = (each + "/0").split("[=/]");
            total.add(Tally.Count.valueOf(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]));
        }
    }

    private Measured measured(String stoppedBy, boolean interrupted) {
        return new Measured(site.plan(), timeline, connected, 10, 0, busy, stoppedBy, interrupted, workers);
    }

    private List<String> findings(Measured load, Shortfall notRun, String... required) {
        return new LoadJudge(load)
                .findings(Stream.of(required).map(Requirement::parse).toList(), notRun).stream()
                        .map(finding -> finding.verdict() + ": " + finding.detail())
                        .toList();
    }

    private List<String> findings(String... required) {
        return findings(measured(null, false), Shortfall.NONE, required);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        lost=0       |                                          | undecided: no delivery was due
        refused=0    |                                          | undecided: nothing was sent
        lost=0       | DELIVERED=90 RETAINED=10                 | holds: 0 of 100 deliveries were lost
        lost<=2      | DELIVERED=98 LOST=2/1                    | holds: 2 of 100 deliveries were lost
        lost<2       | DELIVERED=98 LOST=2                      | fails: 2 of 100 deliveries were lost
        lost<3%      | DELIVERED=196 LOST=4                     | holds: 4 of 200 deliveries were lost
        lost<2%      | DELIVERED=196 LOST=4                     | fails: 4 of 200 deliveries were lost
        lost=0       | DELIVERED=98 LOST=2/1                    | fails: 2 of 100 deliveries were lost
        lost=0       | DELIVERED=98 LOST=2/2                    | undecided: 2 of 100 deliveries were lost, but Brokercast's own delays may be the cause
        lost<=2      | DELIVERED=97 LOST=1 LATE=2               | fails: 1 of 100 deliveries were lost, and 2 came only after the deadline
        lost=0       | DELIVERED=99 LATE=1/1                    | undecided: 0 of 100 deliveries were lost, and 1 came only after the deadline, but Brokercast's own delays may be the cause
        lost=0       | DELIVERED=99 LATE=1 SMALL_WINDOWS=1      | undecided: 0 of 100 deliveries were lost, and 1 came only after the deadline, but our own in-flight window held the publishers back
        lost=0       | DELIVERED=99 LOST=1 SMALL_WINDOWS=1      | fails: 1 of 100 deliveries were lost
        lost<7       | DELIVERED=97 UNSETTLED=1 EXCUSED=2 MISSING_UNKNOWN=4 | undecided: 0 of 100 deliveries were lost; of 7 others it is not known whether they would have come
        lost<=7      | DELIVERED=97 UNSETTLED=1 EXCUSED=2 MISSING_UNKNOWN=4 | holds: 0 of 100 deliveries were lost; of 7 others it is not known whether they would have come
        lost<=1      | DELIVERED=98 LATE=1 EXCUSED=1            | undecided: 0 of 100 deliveries were lost, and 1 came only after the deadline; of 1 others it is not known whether they would have come
        late=0       | DELIVERED=99 EXCUSED=1                   | undecided: 0 of 100 deliveries came only after the deadline; of 1 others it is not known whether they would have come
        duplicated=0 | DELIVERED=98 EXCUSED=1 LATE=1/1          | holds: 0 of 100 deliveries came twice
        outOfOrder=0 | DELIVERED=100 OUT_OF_ORDER=1             | fails: 1 of 100 deliveries came out of order
        refused<2%   | SENT=100 REFUSED=2                       | fails: 2 of 100 publishes were refused
        unknown=0    | SENT=100 UNKNOWN=2                       | fails: 2 of 100 publishes got no answer
        errors<=1%   | SENT=97 ERRORS=1                         | holds: 1 error
        """)
    void aCountIsJudgedByWhatItSurelyIsAndWhatItMayBe(String requirement, String counts, String finding) {
        count(counts);

        assertThat(findings(requirement).get(0)).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        p99<50ms      | 99 | 1 |                      | holds: 1 % of 100 deliveries took longer, and 1 % are allowed to
        p99<50ms      | 98 | 2 |                      | fails: 2 % of 100 deliveries took longer, and 1 % are allowed to
        p99<50ms      | 99 | 0 |                      | undecided: it takes 100 latencies to tell, and there were 99
        max<50ms      | 1  | 0 |                      | holds: 0 % of 1 deliveries took longer, and 0 % are allowed to
        max<50ms      | 0  | 0 |                      | undecided: it takes 1 latencies to tell, and there were 0
        p99<50ms      | 99 | 0 | NEVER_TIMED=1        | holds: 1 % of 100 deliveries took longer or never came, and 1 % are allowed to
        p99<50ms      | 98 | 0 | NEVER_TIMED=1 UNSENT_DUE=1 | fails: 2 % of 100 deliveries took longer or never came, and 1 % are allowed to
        p99<50ms      | 98 | 1 | NEVER_TIMED=1/1      | undecided: 2 % of 100 deliveries took longer or never came, and 1 % are allowed to, but Brokercast's own delays may be the cause
        p99<50ms      | 99 | 0 | UNTIMED=1            | holds: 0 % of 100 deliveries took longer, and 1 % are allowed to
        p99<50ms      | 98 | 0 | UNTIMED=1 NEVER_TIMED=1 | undecided: 1 % of 100 deliveries took longer or never came, and 1 % are allowed to, but of 1 it is not known how long they would have taken
        p99<50ms      | 98 | 2 | SMALL_WINDOWS=1      | undecided: 2 % of 100 deliveries took longer, and 1 % are allowed to, but our own in-flight window held the publishers back
        ack.p99<50ms  | 98 | 0 | UNSENT=1 REFUSED=1 SENT_ABOVE_QOS_0=99 ACKNOWLEDGED=98 | fails: 2 % of 100 acknowledgements took longer or never came, and 1 % are allowed to
        ack.p99<50ms  | 98 | 0 | SENT_ABOVE_QOS_0=100 ACKNOWLEDGED=98 | undecided: 0 % of 100 acknowledgements took longer, and 1 % are allowed to, but of 2 it is not known how long they would have taken
        """)
    void aPercentileCountsWhatNeverCame(String requirement, int quick, int slow, String counts, String finding) {
        LoadLatency kind = requirement.startsWith("ack") ? LoadLatency.ACKNOWLEDGEMENT : LoadLatency.DELIVERY;
        total.time(kind, 49, quick);
        total.time(kind, 51, slow);
        count(counts);

        assertThat(findings(requirement).get(0)).isEqualTo(finding);
    }

    @ParameterizedTest
    @CsvSource({
        "delivery,4,0,0,fails",
        "delivery,6,0,0,undecided",
        "delivery,0,6,0,fails",
        "connect,0,6,0,undecided",
        "delivery,0,0,9,fails",
        "delivery,0,0,11,undecided"
    })
    void aMissThatOurOwnDelaysExplainIsUndecided(
            String kind, int lagMs, int connectLagMs, double pausedMs, String verdict) {
        LoadLatency timed = LoadLatency.valueOf(kind.toUpperCase(Locale.ROOT));
        total.time(timed, 60, 1);
        total.disturbed(timed, 60, pausedMs);
        total.lag.recordValue(1000L * lagMs);
        total.connectLag.recordValue(1000L * connectLagMs);

        assertThat(findings(kind + ".max<50ms").get(0)).startsWith(verdict);
    }

    @ParameterizedTest
    @CsvSource({
        "delivery,44,holds",
        "delivery,46,undecided",
        "delivery,54,undecided",
        "delivery,56,fails",
        "connect,46,holds"
    })
    void aLatencyWithinTheWorkersClocksOfTheLimitIsUndecided(String kind, double ms, String verdict) {
        workers = new OnWorkers(2, List.of(), List.of(), 5.0, 0);
        total.time(LoadLatency.valueOf(kind.toUpperCase(Locale.ROOT)), ms, 1);

        assertThat(findings(kind + ".max<50ms").get(0))
                .startsWith(verdict)
                .matches(text -> text.contains("clocks may differ by 5 ms") == verdict.equals("undecided"));
    }

    /** Two publishers for 10 s, so that 1 % of their time is 200 ms. */
    @ParameterizedTest
    @CsvSource({
        "p99<50ms,145,0,0,holds",
        "p99<50ms,155,0,0,fails",
        "p99<50ms,155,10,0,undecided",
        "p99<50ms,155,0,5,undecided",
        "connect.p99<50ms,155,0,0,holds"
    })
    void stallsAreJudgedByTheirShareOfTheTime(
            String requirement, double stallMs, double ownMs, int lagMs, String verdict) {
        site = new SimulatedLoad(PAIR.replace("rate: 10/s", "think: 0..0ms"));
        Stream.of(LoadLatency.values()).forEach(kind -> total.time(kind, 1, 1000));
        total.lag.recordValue(1000L * lagMs);
        count("SMALL_WINDOWS=1");
        DoubleStream.of(stallMs, stallMs, 20).forEach(ms -> total.stalled(ms, ownMs));

        assertThat(findings(requirement).get(0))
                .startsWith(verdict)
                .matches(text -> text.contains("own delays") == verdict.equals("undecided"))
                .matches(text -> text.contains("for 1.05 % of the time") != verdict.equals("holds"));
    }

    /** Two clients that wait for each answer, for 10 s. */
    @ParameterizedTest
    @CsvSource({"p99<50ms,145,holds", "p99<50ms,155,fails", "subscribe.p99<50ms,155,fails", "connect.p99<50ms,155,fails"
    })
    void aFreezeDoesNotHideFromClientsThatComeAndGo(String requirement, double stallMs, String verdict) {
        site = new SimulatedLoad(VISITORS);
        Stream.of(LoadLatency.values()).forEach(kind -> total.time(kind, 1, 1000));
        DoubleStream.of(stallMs, stallMs).forEach(ms -> total.stalled(ms, 0));
        assertThat(findings(requirement).get(0))
                .startsWith(verdict)
                .matches(text -> text.contains("for 1.05 % of the time") == verdict.equals("fails"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
99 | 1 |          | holds: 1 % of 100 subscribes took longer, and 1 % are allowed to
98 | 2 |          | fails: 2 % of 100 subscribes took longer, and 1 % are allowed to
98 | 0 | ERRORS=2 | fails: 2 % of 100 subscribes took longer or never came, and 1 % are allowed to
0  | 0 |          | undecided: it takes 100 latencies to tell, and there were 0
""")
    void anOperationHasItsOwnPercentileAgainstWhichAnyFailureCounts(
            int quick, int slow, String counts, String finding) {
        site = new SimulatedLoad(VISITORS);
        total.time(LoadLatency.DELIVERY, 2000, 1000);
        total.time(LoadLatency.SUBSCRIBE, 990, quick);
        total.time(LoadLatency.SUBSCRIBE, 1010, slow);
        count(counts);
        assertThat(findings("subscribe.p99<1s").get(0)).isEqualTo(finding);
    }

    @Test
    void whatALoadCannotSeeNeverHolds() {
        total.time(LoadLatency.DELIVERY, 1, 1000);
        assertThat(findings("session.p50<1s").get(0)).isEqualTo("undecided: this kind of run cannot judge it");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
true  | 1.0 |        | undecided: 0 of 100 deliveries were lost, but a worker cannot check the retained messages that were published on another
true  | 1.0 | LOST=1 | fails: 1 of 101 deliveries were lost
true  |     |        | holds: 0 of 100 deliveries were lost
false | 1.0 |        | holds: 0 of 100 deliveries were lost
""")
    void retainedMessagesBetweenWorkersLeaveLossOpen(
            boolean retained, Double crossingClocksMs, String counts, String finding) {
        site = new SimulatedLoad(PAIR.replace("topic: a", "topic: a, message: {retain: " + retained + "}"));
        workers = new OnWorkers(2, List.of(), List.of(), crossingClocksMs, 0);
        count("DELIVERED=100");
        count(counts);
        assertThat(findings("lost=0").get(0)).isEqualTo(finding);
    }

    @Test
    void aResultIsReadBackFromItsJson() {
        total.time(LoadLatency.SUBSCRIBE, 5, 3);
        count("SENT=10 DELIVERED=9 LOST=1 DAMAGED=2");
        JsonNode json = Documents.toTree(
                LoadResult.of(measured(null, false), site.plan().profile(), List.of(Requirement.parse("lost=0"))));

        assertThat(List.of(
                        json.at("/lost").asInt(),
                        json.at("/damaged").asInt(),
                        json.at("/subscribe/count").asInt()))
                .containsExactly(1, 2, 3);
        assertThat(json.has("unsubscribe")).isFalse();
        assertThat(Documents.toTree(Documents.fromTree(json, LoadResult.class, "it")))
                .isEqualTo(json);
    }

    @Test
    void anyRequirementImpliesThreeMore() {
        assertThat(findings()).isEmpty();
        assertThat(findings("errors=0"))
                .containsExactly(
                        "holds: 0 errors",
                        "holds: all clients connected, and sent what was planned",
                        "holds: none was damaged, misdelivered or downgraded",
                        "holds: none broke unplanned");

        connected = 2;
        count("UNSENT=2 REFUSED=3 UNKNOWN=4 DAMAGED=5 DOWNGRADED=6 CONNECTIONS_LOST=1/1");
        assertThat(findings("connect.max<1s"))
                .containsExactly(
                        "fails: 100 % of 1 connects took longer or never came, and 0 % are allowed to",
                        "fails: 1 client had no working connection, and 2 messages could not be sent, and 3 messages met a refusal",
                        "fails: 5 messages came damaged, and 6 messages came at a lower QoS than was granted",
                        "undecided: 1 connection broke");
    }

    @Test
    void aRequirementOfTheirOwnAllowsRefusedAndUnansweredPublishes() {
        count("SENT=100 REFUSED=1 UNKNOWN=1");

        assertThat(findings("refused<2").get(1)).isEqualTo("undecided: 1 message got no answer");
        assertThat(findings("refused<2", "unknown<2")).allMatch(finding -> finding.startsWith("holds"));
    }

    @Test
    void aLoadThatEndedEarlyOrWasNotTheAskedOneNeverHolds() {
        count("DELIVERED=10 LOST=1");

        assertThat(findings(measured("It died.", false), Shortfall.NONE, "lost=0"))
                .allMatch(text -> text.startsWith("undecided"));
        assertThat(findings(measured(null, true), Shortfall.NONE, "lost=0"))
                .allMatch(text -> text.startsWith("undecided"));
        assertThat(findings(measured(null, false), new Shortfall(List.of(new Reason.Told("Not at QoS 2."))), "lost=0"))
                .endsWith("undecided: Not at QoS 2.")
                .map(text -> text.replaceFirst(":.*", ""))
                .containsExactly("fails", "undecided", "undecided", "undecided", "undecided");

        workers = new OnWorkers(2, List.of("Worker 1 died."), List.of(), null, 0);
        assertThat(findings("lost=0")).allMatch(text -> text.startsWith("undecided"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        rate: 10/s    | 0.9  | 2000  |          |
        rate: 10/s    | 0.9  | 2001  |          | its busiest thread used 90 % of a core
        rate: 10/s    | 0.9  | 0     | UNSENT=1 | its busiest thread used 90 % of a core
        think: 0..0ms | 0.9  | 0     |          | its busiest thread used 90 % of a core
        think: 0..0ms | 0.89 | 49000 |          |
        rate: 10/s    | 0    | 51000 |          | a tenth of the time, it was 51 ms or more behind
        rate: 10/s, weights: {publish: 1, disconnect: 1} | 0.9 | 0 | | its busiest thread used 90 % of a core
        """)
    void aGeneratorThatSetsThePaceGivesNoVerdict(String pace, double share, long lagMicros, String counts, String why) {
        site = new SimulatedLoad(PAIR.replace("rate: 10/s", pace));
        busy = share;
        total.lag.recordValue(lagMicros);
        count(counts);

        assertThat(new LoadJudge(measured(null, false)).bottleneck()).isEqualTo(Optional.ofNullable(why));
        assertThat(findings("errors=0").get(0)).startsWith(why == null ? "holds" : "undecided");
    }

    @Test
    void eachWorkerHasJudgedItself() {
        workers = new OnWorkers(2, List.of(), List.of("on worker 1, slow"), null, 0);

        assertThat(new LoadJudge(measured(null, false)).bottleneck()).contains("on worker 1, slow");
    }

    @Test
    void eachAbsenceGoesIntoItsCount() {
        Topics topics = new Topics(site.plan().roster(), 0);
        int filter = topics.address(2, Operation.SUBSCRIBE, 0);
        Ledger ledger = new Ledger(topics, 1, stream -> 0, 1000);
        Inbox clean = new Inbox(new Inbox.Terms(0, 1, false, false));
        Inbox kept = new Inbox(new Inbox.Terms(0, 1, true, false));
        ledger.retained(0, "a", -1000);
        for (Inbox inbox : List.of(clean, kept)) {
            ledger.subscribing(inbox, filter, 0);
            ledger.claimRetained(inbox, filter, 0);
            ledger.listening(inbox, filter, 0);
            ledger.retainedCopy(inbox, "a");
        }
        BiConsumer<Integer, Acceptance> publish =
                (ms, answer) -> ledger.answered(0, ledger.sent(0, ms, 1, true), answer, ms);
        publish.accept(100, Acceptance.ACCEPTED);
        publish.accept(300, Acceptance.REFUSED);
        publish.accept(500, Acceptance.UNKNOWN);
        publish.accept(1900, Acceptance.ACCEPTED);
        for (Inbox inbox : List.of(clean, kept)) {
            ledger.leaving(inbox, filter, 2000);
            ledger.left(inbox, filter, 2000, 2000);
        }
        publish.accept(3000, Acceptance.ACCEPTED);
        MissingDeliveries.enter(ledger.account(), site.plan().roster().streams(), true, total);

        assertThat(total.pack().counts().entrySet())
                .map(Object::toString)
                .containsExactlyInAnyOrder(
                        "LOST=1",
                        "EXCUSED=1",
                        "MISSED_WHILE_AWAY=1",
                        "UNSETTLED=3",
                        "MISSING_UNKNOWN=2",
                        "OFFERED_UNACCEPTED=-4",
                        "NEVER_TIMED=3",
                        "UNTIMED=6",
                        "RETAINED=2",
                        "MISSING=10");
    }

    @ParameterizedTest
    @CsvSource({
        "true,,8,0,0,0,8,2",
        "false,,0,8,0,0,8,2",
        "true,ABSENCES=1,0,0,8,0,0,10",
        "true,DISTURBED_MICROS=200000,8,0,0,5,8,2"
    })
    void whatIsMissingBetweenWorkersIsLostWhereNothingElseExplainsIt(
            boolean silent, String more, long lost, long unsettled, long excused, long own, long slow, long untimed) {
        count("OFFERED=100 DELIVERED=85 MISSING=5 OFFERED_UNACCEPTED=2");
        Stream.of(Tally.Count.values())
                .forEach(count -> total.part(0, Tally.NONE).add(count, total.get(count)));
        count(more);
        MissingDeliveries.enterCrossing(total, site.plan(), silent);

        assertThat(Stream.of("LOST", "UNSETTLED", "EXCUSED", "NEVER_TIMED", "UNTIMED", "MISSING_UNKNOWN")
                        .map(name -> total.get(Tally.Count.valueOf(name))))
                .containsExactly(lost, unsettled, excused, slow, untimed, 2L);
        assertThat(total.own(Tally.Count.LOST)).isEqualTo(own);
    }
}
