package org.brokercast.engine.tally;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.brokercast.bench.load.LoadJudge;
import org.brokercast.bench.load.SimulatedLoad;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.workload.LoadStage;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Five usual seconds of 100 messages at 10 ms, and then an event. Each later second is written as a word. */
class RecoveriesTest {
    private static final String PAIR =
            "groups: [{name: out, count: 2, stay: true, rate: 50/s, topic: a}, {name: in, count: 1, listen: true, filters: [a]}]";
    private static final LoadStage DROP = SimulatedLoad.profile("{stages: [{drop: 100%}, {hold: 1s}]}")
            .stages()
            .get(0);
    private static final LoadStage SPIKE =
            SimulatedLoad.profile("{stages: [{spike: 1s, to: 300%}]}").stages().get(0);

    private final SimulatedLoad site = new SimulatedLoad(PAIR);
    private Timeline timeline = new Timeline(site.plan(), site.broker(), new LoadWatcher() {});
    private double nowMs;

    /** {@code ok}, {@code none}, or changes to a usual second, such as {@code ms=30,came=50}. */
    private void seconds(String words) {
        for (String word : words.split(" ")) {
            Map<String, Integer> second = new HashMap<>(
                    Map.of("sent", 100, "came", 100, "acks", 100, "ms", 10, "clients", 3, "paused", 0, "length", 1000));
            for (String change : word.replace("none", "sent=0,came=0,acks=0").split(",")) {
                second.computeIfPresent(change.split("=")[0], (key, usual) -> Integer.valueOf(change.split("=")[1]));
            }
            Tally tally = timeline.current;
            Stream.of(Tally.Count.SENT, Tally.Count.SENT_ABOVE_QOS_0, Tally.Count.OFFERED_TIMED)
                    .forEach(count -> tally.add(count, second.get("sent")));
            tally.add(Tally.Count.ACKNOWLEDGED, second.get("acks"));
            tally.add(Tally.Count.DELIVERED, second.get("came"));
            tally.add(Tally.Count.DISTURBED_MICROS, 1000L * second.get("paused"));
            tally.time(LoadLatency.DELIVERY, second.get("ms"), second.get("came"));
            nowMs += second.get("length");
            timeline.endSecond(nowMs, LoadWatcher.Phase.MEASURING, second.get("clients"));
        }
    }

    private void spike(String before) {
        seconds(before);
        timeline.recoveries.begin(SPIKE, nowMs);
        seconds("ms=900");
    }

    private Recoveries.Timed first() {
        return timeline.recoveries.all().get(0);
    }

    private String judged(String requirement) {
        Finding finding = new LoadJudge(new Measured(site.plan(), timeline, 3, 10, 0, 0, null, false, null))
                .findings(List.of(Requirement.parse(requirement)), Shortfall.NONE)
                .get(0);
        return finding.verdict() + ": " + finding.detail();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ok                               | 0 | 0
        ms=24 ok ok                      | 0 | 0
        ms=26 ok ok                      | 1 | 0
        ms=26 ms=26 ok                   | 2 | 1
        ok ms=270 ok                     | 0 | 0
        ok ms=280 ok                     | 2 | 1
        ok ok ms=900 ok                  | 3 | 2
        ok ok ok ms=900                  | 0 | 0
        ok none none ms=900 ok           | 4 | 3
        none ms=26 ok                    | 2 | 1
        ok none                          |   | 0
        came=88 ok                       | 0 | 0
        came=86 ok                       | 1 | 0
        ok acks=86 ok                    | 2 | 1
        came=88 came=87 ok               | 2 | 1
        acks=88 acks=87 ok               | 2 | 1
        came=150 came=50 ok              | 2 | 1
        came=0 ok came=88                | 1 | 0
        came=10 came=10 came=10          |   | 2
        came=0,acks=100 ok               | 1 | 0
        ok clients=2 ok                  | 2 | 1
        ok ms=900,paused=600 ok          | 2 | 1
        ok ms=900,paused=650 ok          | 2 | 0
        ok came=0,paused=99 ok           | 2 | 1
        ok came=0,paused=100 ok          | 2 | 0
        ok came=0,paused=60,length=500 ok | 1.5 | 0
        ok ms=900,length=499             | 0 | 0
        """)
    void aBrokerHasRecoveredOnceItsSecondsAreAsBefore(String after, Double atMost, double atLeast) {
        spike("ms=900 ms=900 ms=900 ms=900 ms=900 ms=900 ms=900 ok ok ok none none none");
        seconds(after);

        assertThat(first().reported()).isEqualTo(new Recovery("spike", 13, 14, null, atMost));
        assertThat(first().provenSeconds()).isEqualTo(atLeast);
    }

    @ParameterizedTest
    @CsvSource({
        "came=50,came=43,0",
        "came=50,came=41,1",
        "came=200,came=88,0",
        "acks=50,acks=43,0",
        "none,ms=900,0",
        "none,came=0,1"
    })
    void whatIsUsualIsWhatItDidBefore(String before, String after, double seconds) {
        spike(before + " " + before);
        seconds(after + " ok");

        assertThat(first().reported().recoveredSeconds()).isEqualTo(seconds);
    }

    @Test
    void theNextEventEndsTheWaitForConfirmationAndItsSecondsAreNotUsual() {
        spike("ok");
        spike("ms=26 ms=26 ms=26 ok");
        seconds("ms=26 ok");

        assertThat(timeline.recoveries.all())
                .map(event -> event.reported().recoveredSeconds())
                .containsExactly(3.0, 1.0);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        1400 | came=0 came=0 ok         | 1.5 | 0
        1300 | came=0 came=0,ms=30 ok   | 1.4 | 0
        1300 | came=0 ms=30 ok          | 2   | 1
        900  | came=0 came=0 ok         | 2   | 1
        1500 | came=0 ms=30 ok          | 1.6 | 0
        2000 | none none none ok        | 2.1 | 0
        2500 | none none none ok        | 2.6 | 2.5
        """)
    void afterADropTheClientsMustBeBack(double awayMs, String after, double atMost, double atLeast) {
        seconds("ok ok");
        timeline.recoveries.begin(DROP, nowMs);
        timeline.recoveries.look(nowMs + awayMs, false);
        assertThat(first().reported()).isEqualTo(new Recovery("drop", 2, 2, null, null));
        timeline.recoveries.look(nowMs + awayMs + 100, true);
        timeline.recoveries.look(nowMs + awayMs + 5000, false);
        seconds(after);

        assertThat(first().reported().reconnectedSeconds()).isCloseTo((awayMs + 100) / 1000, within(1e-9));
        assertThat(first().reported().recoveredSeconds()).isCloseTo(atMost, within(1e-9));
        assertThat(first().provenSeconds()).isEqualTo(atLeast);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        {count: 3, idle: true}                  | 0
        {count: 3, stay: true, qos: 0}          | 0
        {count: 3, stay: true, qos: 1}          |
        {qos: 0, groups: [{name: a, count: 2, stay: true}, {name: b, count: 1, listen: true, filters: ["#"]}]} |
        {qos: 0, groups: [{name: a, count: 2, stay: true}, {name: b, count: 1, listen: true, filters: ["#"], connection: {readRate: 1/s}}]} |
        """)
    void aSecondWithoutMessagesIsAsBeforeOnlyInALoadThatTimesNone(String yaml, Double seconds) {
        timeline = new Timeline(new SimulatedLoad(yaml).plan(), site.broker(), new LoadWatcher() {});
        timeline.recoveries.begin(SPIKE, 0);
        seconds("none none");

        assertThat(first().reported().recoveredSeconds()).isEqualTo(seconds);
    }

    @Test
    void aLimitWithinTheLastSecondOfTroubleIsUndecided() {
        assertThat(judged("recovery<1s")).startsWith("undecided");
        spike("ok");
        seconds("ms=900 ms=900 ms=900");
        assertThat(judged("recovery<9s")).isEqualTo("undecided: the load ended before the broker had recovered");

        seconds("ok");
        assertThat(judged("recovery<3s")).isEqualTo("holds: the longest recovery took 3.0 s");
        assertThat(judged("recovery<2s")).isEqualTo("undecided: the broker took between 2.0 and 3.0 s to recover");
        assertThat(judged("recovery<1.9s")).isEqualTo("fails: the longest recovery took 3.0 s");
    }
}
