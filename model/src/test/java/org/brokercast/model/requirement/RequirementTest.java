package org.brokercast.model.requirement;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class RequirementTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "p99<50ms,MESSAGE,0.99,50",
        "publish.P99.9 <= 1s,MESSAGE,0.999,1000",
        "ack.p50<5ms,ACKNOWLEDGEMENT,0.5,5",
        "subscribe.p99<1s,SUBSCRIBE,0.99,1000",
        "disconnect.max<2s,DISCONNECT,1,2000",
        "session.p95<50ms,SESSION,0.95,50"
    })
    void aPercentileNamesWhatItTimes(String text, Timed timed, double share, double limitMs) {
        assertThat(Requirement.parse(text))
                .isEqualTo(new Requirement.Percentile(text.replace(" ", ""), timed, null, share, limitMs));
    }

    @Test
    void theLongFormIsTheSameRequirement() {
        assertThat(Requirement.Percentile.of(new Scope(null, Operation.PUBLISH), 0.99, 50))
                .isEqualTo(Requirement.parse("p99<50ms"));
        assertThat(Requirement.Percentile.of(new Scope(null, Operation.SUBSCRIBE), 0.999, 0.5))
                .isEqualTo(Requirement.parse("subscribe.p99.9<0.5ms"));
        assertThat(Requirement.Percentile.of(Scope.SESSIONS, 0.95, 50))
                .isEqualTo(Requirement.parse("session.p95<50ms"));
        assertThat(Requirement.Amount.NONE_LOST).isEqualTo(Requirement.parse("lost = 0"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "",
                "p0<1s",
                "p0.0<1s",
                "p100<1s",
                "p99>1s",
                "p99<50",
                "lost=1",
                "lost>0",
                "devices.ping.p99<1s",
                "recovery<soon"
            })
    void allElseIsRefused(String text) {
        assertThatThrownBy(() -> Requirement.parse(text)).isInstanceOf(InputException.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
SIMULATION | lost=0             | qos: 1 | by a simulation
SIMULATION | max<1s             | qos: 1 | by a simulation
SIMULATION | ack.p99<1s         | qos: 1 | by a simulation
RECORDING  | outOfOrder=0       | qos: 1 | from recorded sessions
RECORDING  | recovery<1s        | qos: 1 | from recorded sessions
LOAD       | session.p95<1s     | qos: 1 | by a load
LOAD       | recovery<1s        | qos: 1 | a spike or a drop
LOAD       | subscribe.p99<1s   | stay: true, rate: 1/s | this load has none
LOAD       | unsubscribe.p99<1s | stay: true, rate: 1/s | this load has none
RECORDING  | subscribe.p99<1s   | stay: true, rate: 1/s | no subscribe operations
RECORDING  | lost=0             | stay: true, rate: 1/s | nobody subscribes
RECORDING  | p99<1s             | stay: true, rate: 1/s, qos: 0 | about acknowledgements
LOAD       | p99<1s             | stay: true, rate: 1/s, qos: 0 | about acknowledgements
""")
    void whatCannotBeSeenOrNeverHappensIsRefused(Instrument instrument, String rule, String keys, String why)
            throws IOException {
        Profile profile = Profile.read(Files.writeString(folder.resolve("profile.yaml"), "{" + keys + "}"));
        assertThatThrownBy(() -> instrument.check(List.of(Requirement.parse(rule)), profile))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(why);
    }

    @ParameterizedTest
    @ValueSource(strings = {"p99<50ms", "subscribe.p99<1s", "connect.p95<1s", "unsubscribe.p50<1s"})
    void everyInstrumentTakesAPercentileOfAnOperation(String text) {
        List<Requirement> rules = List.of(Requirement.parse(text));
        assertThat(Instrument.values())
                .allSatisfy(instrument ->
                        assertThat(instrument.check(rules, Profile.DEFAULT)).isEqualTo(rules));
    }

    @Test
    void aFindingIsStoredAsText() {
        Finding finding = new CountJudge(Counts.NONE.plus(Counted.BROKEN, 2), List.of(), true).unbroken();
        JsonNode stored = Documents.toTree(finding);
        assertThat(stored)
                .hasToString(
                        "{\"requirement\":\"no connection is lost\",\"verdict\":\"fails\",\"detail\":\"2 connections broke\"}");
        assertThat(Documents.fromTree(stored, Finding.class, "it"))
                .isEqualTo(new Finding(
                        Requirement.Implied.UNBROKEN, Verdict.FAILS, new Reason.Told("2 connections broke")));
    }
}
