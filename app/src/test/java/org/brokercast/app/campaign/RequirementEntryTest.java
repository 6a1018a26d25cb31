package org.brokercast.app.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RequirementEntryTest {
    @TempDir
    Path folder;

    private RequirementEntry read(String yaml) throws IOException {
        return Documents.readYaml(Files.writeString(folder.resolve("entry.yaml"), yaml), RequirementEntry.class);
    }

    @Test
    void eachPercentileGetsAnEntryThatIsStoredAndReadAgain() throws IOException {
        List<RequirementEntry> entries = read("{clients: 5, require: [subscribe.p99<1s, max<2s, lost=0, late<1%]}")
                .split()
                .toList();

        assertThat(entries)
                .map(RequirementEntry::phrase)
                .containsExactly(
                        "99 % of subscribe operations within 1000 ms, none lost, late<1%, with 5 clients",
                        "100 % of publish operations within 2000 ms, none lost, late<1%, with 5 clients");
        assertThat(Documents.toTree(entries.get(0)))
                .hasToString(
                        "{\"clients\":5,\"within\":\"1s\",\"probability\":0.99,\"operation\":\"subscribe\",\"lost\":0,\"require\":[\"late<1%\"]}");
        for (RequirementEntry entry : entries) {
            assertThat(read(Documents.toYaml(entry)).split()).containsExactly(entry);
        }
    }

    @Test
    void theShortFormIsTheLongOne() throws IOException {
        assertThat(read("{clients: 5, require: p99<100ms, lost: 0}").split())
                .containsExactly(read("{clients: 5, within: 100ms, probability: 99%, operation: publish, lost: 0}"));
        assertThat(read("{clients: 5, require: lost=0}").rules())
                .isEqualTo(read("{clients: 5, lost: 0}").rules());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{require: p99<1s}",
                "{clients: 5}",
                "{clients: 5, within: 1s}",
                "{clients: 5, within: 1s, probability: 0.9, require: p99<1s}",
                "{clients: 5, group: a, require: lost=0}"
            })
    void anEntryThatIsIncompleteOrSaysAThingTwiceIsRefused(String yaml) {
        assertThatThrownBy(() -> read(yaml))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("either 'require' or both");
    }
}
