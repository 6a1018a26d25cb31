package org.brokercast.cep.scenario;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.brokercast.model.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TopologyTest {
    private static final String SCENARIO = """
            producers: [{to: a, rate: 90}, {to: a, rates: {1: 5}}]
            operators:
              - {name: a, subOperators: [{and: [0, 1, 1], window: 1s, to: [b]}]}
              - {name: b, subOperators: [{sequence: [0, 0], window: 1s, to: [out]}]}
            sinks: [out]
            nodes:
              - {name: edge, operators: [a, b], cpu: 5}
            """;

    @TempDir
    Path folder;

    private Topology read(String text) throws IOException {
        return Topology.read(Files.writeString(folder.resolve("s.yaml"), text).toString());
    }

    @Test
    void producersOfOneOperatorAddUp() throws IOException {
        assertThat(read(SCENARIO).loads()).isEqualTo(Map.of("a", Map.of(0, 30.0, 1, 65.0)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            to: [out]  | to: [a]       | line 4: the operators form a cycle: a > b > a
            to: [out]  | to: [owt]     | line 4: there is no operator or sink 'owt'. Did you mean 'out'?
            [0, 0]     | [4, 4]        | line 3: operator b has no pattern with type 0
            [a, b]     | [a]             | line 4: no node runs operator b
            [a, b]     | [a, b, a]     | line 7: 'a' is given twice
            {to: a, rate: | {to: c, rate: | line 1: there is no operator 'c'
            rate: 90   | rate: -1      | line 1: a rate is a number
            sequence:  | sequnce:      | line 4
            [0, 0]     | []            | line 4: a pattern lists 1 to 64
            name: edge | name: ../edge | line 7: 'name' must be a name
            """)
    void aFaultIsRefusedWithItsLine(String right, String wrong, String message) {
        assertThatThrownBy(() -> read(SCENARIO.replace(right, wrong)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("s.yaml, " + message);
    }

    @Test
    void theBuiltInScenariosAreSound() {
        for (String name : Topology.BUILT_IN) {
            Topology scenario = Topology.read(name);
            new GraphValidation(scenario, pointer -> name + pointer).check();
            assertThat(scenario.subject().cpu().limits()).isTrue();
        }
    }
}
