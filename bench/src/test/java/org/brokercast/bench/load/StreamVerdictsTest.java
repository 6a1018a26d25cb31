package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import org.brokercast.model.requirement.Verdict;
import org.junit.jupiter.api.Test;

/** Verdicts on streams and groups, in virtual time. */
class StreamVerdictsTest {
    @Test
    void aListenersPercentileSeesAStallThatHeldItsPublishersUp() {
        LoadResult load = new SimulatedLoad(
                        "groups: [{name: out, count: 2, stay: true, think: 1..2ms, topic: 'a/{client}'}, {name: in, count: 1, listen: true, filters: ['a/#']}]")
                .with(new Fault(Fault.Kind.FREEZE, 1000, 1000, 1))
                .run("in.p99<100ms");

        assertThat(load.verdict()).isEqualTo(Verdict.FAILS);
    }

    @Test
    void aGroupsNameStandsForAllItsStreamsAlsoWhereOneHasThatName() {
        SimulatedLoad load = new SimulatedLoad("""
                groups:
                  - {name: out, count: 1, streams: [{name: out, rate: 50/s, topic: a/b}, {name: beat, rate: 5/s, topic: a/beat/0}]}
                  - {name: in, count: 1, listen: true, filters: ['a/#']}
                """).with(Fault.always(Fault.Kind.DROP, 1));
        load.faultyTopics = "/beat/";
        LoadResult result = load.run("out.lost=0");

        assertThat(result.verdict()).isEqualTo(Verdict.FAILS);
        assertThat(result.streams().values())
                .extracting(PartResult::verdict)
                .containsExactly(Verdict.HOLDS, Verdict.FAILS);
    }
}
