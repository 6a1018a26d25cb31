package org.brokercast.model.document;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.workload.Payload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DocumentsTest {
    @TempDir
    Path folder;

    record Keys(
            String name,
            Integer topics,
            Double share,
            List<Integer> clients,
            List<Cap> cpu,
            Payload payload,
            Map<Integer, Double> rates,
            List<Duration> within) {}

    record Stored(String format, int version, List<Integer> sizes, List<Stored> parts) {}

    private Keys yaml(String text) throws IOException {
        return Documents.readYaml(Files.writeString(folder.resolve("a.yaml"), text), Keys.class);
    }

    @ParameterizedTest
    @ValueSource(strings = {"{\"version\": NaN}", "// mine\n{}"})
    void aFaultInJsonGivesNoAdviceOnTheParsersSettings(String text) throws IOException {
        Path file = Files.writeString(folder.resolve("a.json"), text);

        assertThatThrownBy(() -> Documents.readVersioned(file, "any", 1, Stored.class))
                .hasMessageContainingAll("a.json, line 1", "Correct the syntax")
                .hasMessageNotContaining("ALLOW_");
    }

    @Test
    void aLeadingZeroLeavesANumberDecimalAndATextAsItIs() throws IOException {
        Keys keys = yaml("""
                # \uD83D\uDE00 is two chars in Java, and one to the parser.
                name: 007
                topics: 010
                share: 010
                clients: [08, 0100, +011]
                cpu: [010, 02.5]
                payload: 064
                rates: {010: 020}
                """);
        assertThat(keys)
                .isEqualTo(new Keys(
                        "007",
                        10,
                        10.0,
                        List.of(8, 100, 11),
                        List.of(new Cap(10), new Cap(2.5)),
                        new Payload(64, 64),
                        Map.of(10, 20.0),
                        null));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            clients: [20, 1,500]      | 1,500   | 1500
            clients: [20, 12,500]     | 12,500  | 12500
            clients: [1,500]          | 1,500   | 1500
            clients: [10,000]         | 10,000  | 10000
            clients: 1,500            | 1,500   | 1500
            cpu: [10, 2,5]            | 2,5     | 2.5
            share: 0,5                | 0,5     | 0.5
            within: [20ms, 1,5s]      | 1,5s    | 1.5s
            rates: {0: 1,500}         | 1,500   | 1500
            """)
    void aCommaThatMayBePartOfANumberGetsAQuestion(String line, String doubt, String asOne) {
        assertThatThrownBy(() -> yaml("name: a\n" + line))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(
                        "a.yaml, line 2: '" + doubt + "': is this one number or two? For one, write " + asOne + ". ");
    }

    @Test
    void plainListsNeedNoSpaces() throws IOException {
        assertThat(yaml("clients: [50,100]").clients).containsExactly(50, 100);
        assertThat(yaml("clients: [1, 500]").clients).containsExactly(1, 500);
        assertThat(yaml("clients: [1,10,100,1000]").clients).containsExactly(1, 10, 100, 1000);
        assertThat(yaml("rates: {0: 5,1: 7}").rates).isEqualTo(Map.of(0, 5.0, 1, 7.0));
        assertThat(yaml("name: 1,500").name).isEqualTo("1,500");
        assertThat(yaml("name: no").name).isEqualTo("no");
        assertThat(yaml("topics: 1_000").topics).isEqualTo(1000);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "topics: 1:30",
                "topics: 1.500",
                "topics: 0o10",
                "topics: on",
                "share: 1:30.5",
                "share: .inf",
                "topics: 0_10",
                "name: *a"
            })
    void whatYamlWouldReadInASurprisingWayIsRefused(String line) {
        assertThatThrownBy(() -> yaml("payload: &a 64\n" + line))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("a.yaml, line 2: ");
    }

    @Test
    void aFaultOfSyntaxIsNamedWithoutQuotingTheLine() {
        assertThatThrownBy(() -> yaml("name: a\ntopics:\u00a0s3cr3t\nshare: 1"))
                .hasMessageContaining("line 2: this line has a no-break space")
                .hasMessageNotContaining("s3cr3t");
        assertThatThrownBy(() -> yaml("name: a\ntopics s3cr3t\nshare: 1"))
                .hasMessageContaining("could not find expected ':'")
                .hasMessageNotContaining("s3cr3t");
        assertThatThrownBy(() -> yaml("```yaml\nname: a\n```")).hasMessageContaining("line 1: this line is the frame");
        assertThatThrownBy(() -> yaml("rates:\n\t0: 5"))
                .hasMessageContaining("line 2")
                .hasMessageContaining("this line has a tab");
    }

    @Test
    void aDocumentOver64MegabytesIsReadBack() throws IOException {
        Path file = folder.resolve("large.json");
        List<String> lines = Collections.nCopies(65, "x".repeat(1 << 20));
        Documents.write(file, Map.of("format", "test", "version", 1, "lines", lines));
        assertThat(Files.size(file)).isGreaterThan(64 << 20);
        assertThat(Documents.readVersioned(file, "test", 1, JsonNode.class).get("lines"))
                .hasSize(65)
                .allMatch(line -> line.asText().length() == 1 << 20);
    }

    @Test
    void anOldDocumentAndThoseWithinItAreMigratedStepByStep() throws IOException {
        Path file = Files.writeString(folder.resolve("old.json"), """
                {"format": "test", "version": 1, "size": 4, "parts": [
                  {"format": "test", "version": 2, "sizes": [5]}, {"format": "other", "version": 1, "sizes": [6]}]}
                """);
        List<Migration> migrations = List.of(
                new Migration("test", 1, old -> old.putArray("sizes").add(old.remove("size"))),
                new Migration("test", 2, old -> old.withArrayProperty("sizes").add(0)));
        assertThat(Documents.readVersioned(file, "test", 3, Stored.class, migrations))
                .isEqualTo(new Stored(
                        "test",
                        3,
                        List.of(4, 0),
                        List.of(new Stored("test", 3, List.of(5, 0), null), new Stored("other", 1, List.of(6), null))));
        assertThatThrownBy(() -> Documents.readVersioned(file, "test", 4, Stored.class, migrations))
                .hasMessage("No migration leads from version 3 of test.");
    }
}
