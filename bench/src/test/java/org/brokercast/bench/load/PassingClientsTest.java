package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Loads whose clients come and go, or wait for each answer, against known faults in virtual time. */
class PassingClientsTest {
    private static final String VISITORS =
            "{name: out, count: 4, think: 10..30ms, weights: {publish: 5}, topic: 'a/{client}', payload: 20..60}";
    private static final String LISTENER = "{name: in, count: 1, listen: true, filters: ['a/#']}";

    private static SimulatedLoad load(String... groups) {
        return new SimulatedLoad("{groups: [" + String.join(", ", groups) + "]}");
    }

    /** The findings that do not hold. */
    private static List<String> objections(LoadResult result) {
        return result.requirements().stream()
                .filter(finding -> finding.verdict() != Verdict.HOLDS)
                .map(finding -> finding.requirement().text() + " " + finding.verdict() + ": " + finding.detail())
                .toList();
    }

    @Test
    void aHealthyBrokerDeliversEveryMessageOnceAndInOrder() {
        LoadResult result = load(VISITORS, LISTENER).run("lost=0", "duplicated=0", "outOfOrder=0", "p99<10ms");

        assertThat(objections(result)).isEmpty();
        assertThat(result.messages().delivered())
                .isEqualTo(result.messages().sent())
                .isGreaterThan(500);
    }

    @Test
    void aDroppedMessageIsLost() {
        LoadResult result = load(VISITORS, LISTENER)
                .with(new Fault(Fault.Kind.DROP, 1000, 100, 1))
                .run("lost=0");

        assertThat(objections(result)).singleElement().asString().startsWith("lost=0 fails: 4 of ");
    }

    @Test
    void aSubscriberThatComesAndGoesIsDueWhatIsSentWhileItIsThere() {
        String passing =
                "{name: both, count: 3, think: 100..200ms, weights: {publish: 5}, topic: 'a/{client}', filters: ['a/#']}";

        assertThat(objections(load(passing).run("lost<10%", "duplicated=0"))).isEmpty();
        assertThat(objections(load(passing)
                        .with(new Fault(Fault.Kind.DROP, 1000, 500, 1))
                        .run("lost=0")))
                .singleElement()
                .asString()
                .startsWith("lost=0 fails");
    }

    @Test
    void theOrderIsChecked() {
        String devices = "{name: devices, count: 2, stay: true, rate: 50/s, topic: 'a/d{client}'}";

        assertThat(objections(load(VISITORS, devices, LISTENER)
                        .with(Fault.always(Fault.Kind.DELAY, 0.05))
                        .run("outOfOrder=0")))
                .singleElement()
                .asString()
                .startsWith("outOfOrder=0 fails");
    }

    @ParameterizedTest
    @EnumSource(names = {"CUT_PAYLOAD", "OVERWRITE_PAYLOAD", "OVERWRITE_STAMP"})
    void aDamagedMessageFailsAnyRequirementAlsoBesideWills(Fault.Kind kind) {
        String mortal = VISITORS.replace("payload:", "connection: {will: {topic: 'gone/{client}'}}, payload:");

        assertThat(objections(load(mortal, LISTENER)
                        .with(new Fault(kind, 1000, 100, 1))
                        .run("errors<100")))
                .containsExactly("messages arrive as they were sent fails: 4 messages came damaged");
    }

    @ParameterizedTest
    @ValueSource(strings = {VISITORS, "{name: out, count: 4, stay: true, think: 10..30ms, topic: 'a/{client}'}"})
    void aFreezeCannotHideBehindClientsThatWaitForIt(String publishers) {
        LoadResult result = load(publishers, LISTENER)
                .with(new Fault(Fault.Kind.FREEZE, 1000, 400, 1))
                .run("p99<50ms");

        assertThat(result.spread(LoadLatency.DELIVERY).p99Ms()).isLessThan(50);
        assertThat(objections(result))
                .singleElement()
                .asString()
                .startsWith("p99<50ms fails")
                .contains("of the time");
    }

    @Test
    void whatAClientWithARateFailsToSendIsNotCarried() {
        String paced = "{name: out, count: 4, rate: 100/s, weights: {publish: 5}, topic: 'a/{client}'}";
        SimulatedLoad slow = load(paced, LISTENER);
        slow.delayMs = 6;

        assertThat(objections(load(paced, LISTENER).run("lost=0"))).isEmpty();
        assertThat(objections(slow.run("lost=0")))
                .singleElement()
                .asString()
                .startsWith("the whole load is carried fails")
                .endsWith("could not be sent");
    }

    @Test
    void ourOwnWindowIsNotTheBrokersFault() {
        SimulatedLoad load = load(
                VISITORS,
                "{name: devices, count: 1, stay: true, rate: 500/s, topic: 'b/{client}', connection: {inFlight: 2}}");
        load.delayMs = 2.5;

        assertThat(objections(load.run("ack.p99<50ms")))
                .isNotEmpty()
                .allMatch(text -> text.contains("undecided") && text.contains("our own in-flight window"));
    }

    @Test
    void aListenerThatCannotComeBackIsNotCarried() {
        SimulatedLoad load = new SimulatedLoad(
                "{stages: [{hold: 2s}, {drop: 100%, group: in}, {hold: 3s}], groups: [" + LISTENER
                        + ", {name: silent, count: 1, stay: true, rate: 1/h, length: 1, topic: 'a/{client}'}, {name: busy, count: 1, stay: true, think: 10..30ms, weights: {publish: 1, subscribe: 0.000001}, topic: 'b/{client}'}]}");

        assertThat(objections(load.with(new Fault(Fault.Kind.REFUSE_CONNECT, 2000, Fault.FOR_GOOD, 1))
                        .run("ack.p99<1s")))
                .singleElement()
                .asString()
                .startsWith("the whole load is carried fails: 1 client had no working connection");
    }

    @Test
    void aKeptListenerLosesNothingInADrop() {
        LoadResult result = new SimulatedLoad("{stages: [{hold: 2s}, {drop: 100%, group: in}, {hold: 5s}], groups: ["
                        + VISITORS + ", " + LISTENER.replace("}", ", connection: {session: kept}}") + "]}")
                .run("lost=0", "p99<50ms", "recovery<2.1s");

        assertThat(objections(result)).isEmpty();
        assertThat(result.messages().delivered()).isEqualTo(result.messages().sent());
    }

    @Test
    void theLedgerDoesNotGrowWithTheLengthOfALoad() {
        SimulatedLoad load = load(
                "{name: both, count: 3, think: 100..200ms, weights: {publish: 5}, topic: 'a/{client}', filters: ['a/#']}");
        load.durationMs = 600_000;

        assertThat(load.run("lost<10%").messages().delivered()).isGreaterThan(10_000);
        assertThat(load.shared.ledger.remembered()).isLessThan(150);
    }
}
