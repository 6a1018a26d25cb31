package org.brokercast.engine.broker.catalog;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokerEntryTest {
    @TempDir
    Path folder;

    private BrokerEntry read(String yaml) throws IOException {
        return Documents.readYaml(Files.writeString(folder.resolve("b.yaml"), yaml), BrokerEntry.class);
    }

    @Test
    void flatKeysInAnyCaseReachTheirPartsAndAreWrittenFlatAgain() throws IOException {
        BrokerEntry entry = read("{image: mine, command: run, version: 2.10, Memory: 1g, CAFILE: ca.pem, port: null}");

        assertThat(entry.launch().memory()).isEqualTo("1g");
        assertThat(entry.clients().caFile()).isEqualTo("ca.pem");
        assertThat(Documents.toTree(entry))
                .hasToString(
                        "{\"image\":\"mine\",\"command\":[\"run\"],\"version\":\"2.10\",\"memory\":\"1g\",\"caFile\":\"ca.pem\"}");
        assertThat(read(Documents.toYaml(entry))).isEqualTo(entry);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "memroy: 1g|line 2: unknown key 'memroy'. Did you mean 'memory'?",
                "pull: maybe|line 2: 'pull' needs true or false.",
                "port: 1.5|line 2: 'port' needs a whole number",
                "launch: {}|line 2: unknown key 'launch'"
            })
    void aSlipIsNamedWithItsLine(String line, String words) {
        assertThatThrownBy(() -> read("image: mine\n" + line + "\nname: last"))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(words);
    }

    @Test
    void resultsShowNoArgumentOrVariable() throws IOException {
        BrokerEntry entry = read("{command: [mine, s3cr3t], env: {TOKEN: s3cr3t}, pull: false, takeOver: true}");

        assertThat(entry.shownAs("B"))
                .isEqualTo(read("{name: B, command: [mine, (left out)], env: {TOKEN: (left out)}}"));
    }
}
