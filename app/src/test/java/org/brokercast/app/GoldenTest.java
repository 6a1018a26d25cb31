package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.brokercast.model.document.Documents;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class GoldenTest {
    private static final String UPDATE = "brokercast.golden.update";
    private final Locale usual = Locale.getDefault();

    /** Turkish has a decimal comma and an i without a dot, so any use of the default locale shows. */
    @BeforeEach
    void changeTheLocale() {
        Locale.setDefault(Locale.forLanguageTag("tr-TR"));
    }

    @AfterEach
    void restoreTheLocale() {
        Locale.setDefault(usual);
    }

    static Stream<Arguments> quick() {
        return inBothForms(Golden.QUICK);
    }

    static Stream<Arguments> slow() {
        return inBothForms(Golden.SLOW);
    }

    private static Stream<Arguments> inBothForms(List<Golden> commands) {
        return commands.stream().flatMap(golden -> Stream.of(false, true).map(json -> Arguments.of(golden, json)));
    }

    @Tag("slow")
    @ParameterizedTest(name = "{0}, JSON {1}")
    @MethodSource("slow")
    void soDoesASlowCommand(Golden golden, boolean json, @TempDir Path scratch) throws IOException {
        aCommandPrintsWhatItsGoldenFileHolds(golden, json, scratch);
    }

    @ParameterizedTest(name = "{0}, JSON {1}")
    @MethodSource("quick")
    void aCommandPrintsWhatItsGoldenFileHolds(Golden golden, boolean json, @TempDir Path scratch) throws IOException {
        Invocation run = golden.run(json, scratch);
        if (json) {
            // This comes before the rewriting, which therefore cannot drop a released field.
            assertThat(Promises.fieldsIn(Golden.documents(run)))
                    .containsAll(Promises.released("golden " + golden.name()));
        }
        String transcript = golden.transcript(json, run);
        if (Boolean.getBoolean(UPDATE)) {
            Documents.writeText(golden.file(json), transcript);
        }
        assertThat(transcript)
                .as("If the change is meant, run this test with -D%s=true, and read the difference in Git", UPDATE)
                .isEqualTo(Files.readString(golden.file(json)));
    }
}
