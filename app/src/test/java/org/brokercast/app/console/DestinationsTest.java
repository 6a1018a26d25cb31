package org.brokercast.app.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DestinationsTest {
    private final Destinations first = new Destinations();
    private final Destinations second = new Destinations();

    @TempDir
    Path home;

    @AfterEach
    void release() {
        first.close();
        second.close();
    }

    @Test
    void aFolderIsTakenBeforeAnythingIsWrittenToIt() {
        Path same = first.folder(home.resolve("same"));

        assertThatThrownBy(() -> second.folder(same)).hasMessageContaining("Another command is writing");
        assertThatThrownBy(() -> second.resumable(same, "run", path -> false)).isInstanceOf(InputException.class);
        second.close();
        assertThatThrownBy(() -> second.folder(same)).hasMessageContaining("Another command is writing");
    }

    @Test
    void theFolderOfALongRunIsTakenToo() {
        Path same = first.resumable(home.resolve("same"), "run", path -> false);

        assertThatThrownBy(() -> second.folder(same)).isInstanceOf(InputException.class);
    }

    @Test
    void commandsOfTheSameSecondGetAFolderEach() {
        List<Path> folders =
                Stream.generate(() -> first.dated(home, "check")).limit(20).toList();

        assertThat(folders).doesNotHaveDuplicates().allMatch(Files::isDirectory);
    }

    @Test
    void resultsStayAndNothingElse() throws IOException {
        Path scratch = first.folderOrScratch(null, "load");
        Files.writeString(scratch.resolve("broker.log"), "x");
        Documents.writeText(first.folder(home.resolve("used")).resolve("load.json"), "{}");
        Documents.writeText(first.file(home.resolve("used.json"), ""), "{}");
        first.folder(home.resolve("unused"));
        first.file(home.resolve("unused.json"), "");
        first.folder(Files.createDirectory(home.resolve("theirs")));

        first.close();

        assertThat(scratch).doesNotExist();
        assertThat(home.toFile().list()).containsOnly("used", "used.json", "theirs");
        assertThat(home.resolve("used").toFile().list()).containsOnly("load.json");
        assertThat(home.resolve("theirs")).isEmptyDirectory();
    }

    @Test
    void aFileIsTakenBeforeItIsWritten() {
        Path model = first.file(home.resolve("model.json"), "");

        assertThatThrownBy(() -> second.file(model, "Add --overwrite."))
                .hasMessageEndingWith("exists, and is not overwritten. Add --overwrite.");
    }

    @Test
    void aMessagePointsOnlyToWhatStays() {
        Path scratch = first.folderOrScratch(null, "load");
        String kept = "Its output is in " + first.folder(home).resolve("broker.log") + ".";

        assertThat(first.withoutScratch("Its output is in " + scratch.resolve("broker.log") + ". Its last line"))
                .isEqualTo("Its output is kept only with --out. Its last line");
        assertThat(first.withoutScratch(kept)).isEqualTo(kept);
    }
}
