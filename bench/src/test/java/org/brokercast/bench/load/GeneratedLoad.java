package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.Tuple;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Requirement;

/** A profile, its requirements and its faults, drawn at random. A healthy broker meets every requirement that is drawn. */
record GeneratedLoad(
        String yaml,
        List<String> required,
        List<Fault> faults,
        Protocol protocol,
        int receiveMaximum,
        int delayMs,
        long seed,
        String faultyTopics) {
    static Arbitrary<GeneratedLoad> any() {
        Arbitrary<List<String>> requirements = Arbitraries.of(
                        "lost=0",
                        "lost<5%",
                        "late=0",
                        "duplicated=0",
                        "outOfOrder=0",
                        "errors=0",
                        "refused<10%",
                        "p50<250ms",
                        "p90<250ms",
                        "max<1s",
                        "ack.p90<250ms",
                        "connect.max<400ms",
                        "out.lost=0",
                        "beat.p90<250ms",
                        "ask.roundTrip.p90<350ms",
                        "roundTrip.max<1s",
                        "recovery<2s")
                .list()
                .uniqueElements()
                .ofMinSize(1)
                .ofMaxSize(3);
        return Combinators.combine(
                        profiles(),
                        requirements,
                        anyFault().list().ofMaxSize(2).uniqueElements(Fault::kind),
                        Arbitraries.of(Protocol.V5, Protocol.V5, Protocol.V311),
                        Arbitraries.of(20, 10_000),
                        Arbitraries.of(2, 5, 25),
                        Arbitraries.longs().between(0, 1_000_000),
                        Arbitraries.of("", "", "/beat/", "/ask/", "/answer/"))
                .as(GeneratedLoad::new);
    }

    private static Arbitrary<Fault> anyFault() {
        return Combinators.combine(
                        Arbitraries.frequencyOf(
                                Tuple.of(6, Arbitraries.of(Fault.Kind.class)),
                                Tuple.of(1, Arbitraries.just(Fault.Kind.OWN_PAUSE))),
                        Arbitraries.integers().between(0, 35).withDistribution(RandomDistribution.uniform()),
                        Arbitraries.of(200.0, 1000.0, 3000.0, Fault.FOR_GOOD),
                        Arbitraries.of(0.02, 0.3, 0.9, 1.0))
                .as((kind, tenths, forMs, share) -> new Fault(
                        kind,
                        100.0 * tenths + 0.5,
                        kind == Fault.Kind.OWN_PAUSE ? Math.min(1500, forMs) : forMs,
                        share));
    }

    private static Arbitrary<String> profiles() {
        return Combinators.combine(
                        Arbitraries.oneOf(
                                Combinators.combine(publishers(), subscribers()).as((out, in) -> out + ", " + in),
                                devices()),
                        Arbitraries.of(
                                "",
                                "",
                                "{hold: 1s}, {drop: 100%, group: in}, {hold: 4s}",
                                "{hold: 1s}, {drop: 50%}, {hold: 4s}",
                                "{hold: 1s}, {drop: 100%}, {hold: 2s}, {drop: 50%, group: in}, {hold: 2s}",
                                "{hold: 1s}, {spike: 1s, to: 300%}, {hold: 3s}"))
                .as((groups, stages) -> "{groups: [" + groups + "], stages: [" + stages + "]}");
    }

    /** Clients with three streams, of which one asks and is answered. */
    private static Arbitrary<String> devices() {
        return Combinators.combine(
                        Arbitraries.of(0, 1, 1, 2).list().ofSize(3),
                        Arbitraries.of("even", "random", "clock"),
                        Arbitraries.of("a/#", "$share/g/a/#"),
                        Arbitraries.of("0ms", "5..40ms"),
                        Arbitraries.of("", ", offlineBuffer: 5"),
                        habits(),
                        habits())
                .as((qos, arrivals, filter, after, buffer, own, others) -> """
                        {name: devices, count: 2, connection: {%s}, streams: [
                          {name: out, rate: 40/s, topic: 'a/{client}', payload: 20..40},
                          {name: beat, rate: 4/s, qos: %d, arrivals: %s, topic: 'a/beat/{client}'},
                          {name: ask, rate: 4/s, qos: %d, topic: 'a/ask/{client}', responseTopic: 'r/answer/{client}'}]},
                        {name: in, count: 2, filters: ['%s'], connection: {%s}, streams: [{name: answer, answers: ask, qos: %d, after: %s}]}
                        """.formatted(
                                own + buffer, qos.get(0), arrivals, qos.get(1), filter, others, qos.get(2), after));
    }

    private static Arbitrary<String> publishers() {
        return Combinators.combine(
                        Arbitraries.integers().between(2, 3),
                        Arbitraries.of(
                                "qos: 0, rate: 30/s, connection: {",
                                "qos: 1, rate: 30/s, connection: {",
                                "qos: 1, think: 0..100ms, connection: {",
                                "qos: 1, rate: 30/s, connection: {inFlight: 1, ",
                                "qos: 2, rate: 20/s, connection: {",
                                "qos: 2, think: 0..0ms, connection: {inFlight: 1, "),
                        habits(),
                        Arbitraries.of(
                                "payload: 20..40",
                                "payload: 16, message: {retain: true}",
                                "message: {template: '{\"n\": {seq}, \"at\": {time}, \"t\": {random:0..99}}'}"))
                .as((count, pace, habits, message) -> "{name: out, stay: true, topic: 'a/{client}', count: " + count
                        + ", " + pace + habits + "}, " + message + "}");
    }

    private static Arbitrary<String> subscribers() {
        return Combinators.combine(
                        Arbitraries.integers().between(1, 2),
                        Arbitraries.of("a/#", "a/{client}", "$share/g/a/#"),
                        Arbitraries.of(0, 1, 1, 2),
                        habits(),
                        Arbitraries.of("", "", "", "", ", readRate: 15/s"))
                .as((count, filter, qos, habits, slow) -> "{name: in, listen: true, count: " + count + ", filters: ['"
                        + filter + "'], qos: " + qos + ", connection: {" + habits + slow + "}}");
    }

    private static Arbitrary<String> habits() {
        return Arbitraries.of("clean", "kept").map(session -> "session: " + session + ", reconnect: 300ms..1s");
    }

    SimulatedLoad simulated() {
        SimulatedLoad load = new SimulatedLoad(yaml).with(faults.toArray(Fault[]::new));
        load.protocol = protocol;
        load.receiveMaximum = receiveMaximum;
        load.delayMs = delayMs;
        load.seed = seed;
        load.faultyTopics = yaml.contains("streams") ? faultyTopics : "";
        return load;
    }

    /** Those that the load has something to show for. */
    List<Requirement> requirementsOf(LoadPlan plan) {
        List<Requirement> possible = new ArrayList<>();
        for (String text : required) {
            Requirement requirement = Requirement.parse(text);
            if (catchThrowable(() -> Instrument.LOAD.check(List.of(requirement), plan.profile())) == null) {
                possible.add(requirement);
            }
        }
        return possible.isEmpty() ? List.of(Requirement.parse("lost=0")) : possible;
    }

    boolean has(Fault.Kind kind) {
        return faults.stream().anyMatch(fault -> fault.kind() == kind);
    }

    /** Whether neither the broker nor a link does anything wrong. */
    boolean healthy() {
        return faults.stream().allMatch(fault -> fault.kind() == Fault.Kind.OWN_PAUSE);
    }
}
