package org.brokercast.check.standard;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.brokercast.engine.mqtt.Protocol;
import org.junit.jupiter.api.Test;

/** Keeps the manual's tables in step with the rules. */
class StatementsTest {
    private static final Pattern ROW = Pattern.compile("(?m)^\\| `([a-z-]+)` \\|([^|]*)\\|([^|]*)\\|$");

    @Test
    void theManualListsEachRuleWithItsStatements() throws IOException {
        Map<Rule, List<String>> listed = ROW.matcher(Files.readString(Path.of("../docs/statements.md")))
                .results()
                .collect(Collectors.toMap(
                        row -> Rule.parse(row.group(1)),
                        row -> List.of(row.group(2).strip(), row.group(3).strip())));
        assertThat(listed)
                .isEqualTo(Arrays.stream(Rule.values())
                        .collect(Collectors.toMap(
                                rule -> rule,
                                rule -> List.of(numbers(rule, Protocol.V5), numbers(rule, Protocol.V311)))));
    }

    private static String numbers(Rule rule, Protocol protocol) {
        return String.join(", ", rule.statements(protocol)).replace("MQTT-", "");
    }
}
