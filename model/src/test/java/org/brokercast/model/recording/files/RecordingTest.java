package org.brokercast.model.recording.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.Score;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecordingTest {
    private static final Path VERSION_1 = Path.of("src/test/resources/recording-v1");

    @TempDir
    Path folder;

    @Test
    void aRecordingOfVersion1OpensWhole() throws IOException {
        Recording recording = Recording.open(VERSION_1);

        assertThat(rows(recording))
                .hasSize(Files.readAllLines(VERSION_1.resolve("operations.csv")).size() - 1);
        assertThat(recording.setup().broker().cap()).isEqualTo(new Cap(5));
        assertThat(recording.observations())
                .extracting(seen -> seen.of().clients())
                .containsExactly(2, 3);
    }

    @Test
    void writingWhatWasReadGivesTheSameRows() {
        Recording original = Recording.open(VERSION_1);
        try (RecordingWriter writer = new RecordingWriter(folder, original.setup())) {
            original.manifest().cases().forEach(writer::put);
            original.forEachRow(writer::add);
        }

        assertThat(rows(Recording.open(folder))).usingRecursiveComparison().isEqualTo(rows(original));
    }

    @Test
    void aTimeOutAndARefusalAreToldApartWhateverTheirMessagesSay() {
        Recording original = Recording.open(VERSION_1);
        Row first = rows(original).get(0);
        try (RecordingWriter writer = new RecordingWriter(folder, original.setup())) {
            original.manifest().cases().forEach(writer::put);
            for (Row.Ending ending : Row.Ending.values()) {
                for (String message : List.of("", "no answer", " timed out: 2 lack it")) {
                    writer.add(first.with(new Row.Outcome(1, ending, message, 0, 0, 0, 0, false, 0, 1)));
                }
            }
        }

        assertThat(rows(Recording.open(folder)))
                .extracting(row -> row.outcome().ending())
                .isEqualTo(Stream.of(Row.Ending.values())
                        .flatMap(ending -> Stream.of(ending, ending, ending))
                        .toList());
    }

    @Test
    void aSpreadsheetsCopyGivesTheSameStatistics() throws IOException {
        Recording saved = edited(
                csv -> "\uFEFFMy broker;;\r\n\r\n"
                        + csv.replace(',', ';')
                                .replace('.', ',')
                                .toUpperCase(Locale.ROOT)
                                .replace("\n", "\r\n;;\r\n"),
                json -> json);

        assertThat(Description.of(saved)).isEqualTo(Description.of(Recording.open(VERSION_1)));
    }

    @Test
    void theCpuReadingsAreReadFromASpreadsheetsCopyAndUpToATornLine() throws IOException {
        Recording cutShort = edited(csv -> csv, json -> json.replace("\"complete\" : true", "\"complete\" : false"));
        Path usage = folder.resolve("usage.csv");

        Files.writeString(usage, "My broker\r\nTime;CpuMs;MemoryBytes\r\n1,5;2,5;7\r\n3,5");
        assertThat(cutShort.cpuMsByTime()).containsOnly(Map.entry(1.5, 2.5));

        Files.writeString(usage, "Time,CpuMs\n1.5,about 2\n");
        assertThatThrownBy(cutShort::cpuMsByTime).hasMessageContainingAll("usage.csv, line 2", "CpuMs", "about 2");
    }

    @Test
    void sessionsAreScoredTheSameInAnyOrderOfRows() {
        Recording recording = Recording.open(VERSION_1);
        List<Row> rows = rows(recording);
        Collections.shuffle(rows, new Random(1));
        Score shuffled = new Score(recording.manifest().cases().get(0).roster());
        rows.stream().filter(row -> row.place().caseId() == 0).forEach(shuffled::add);
        Score ordered = recording.observations().get(0).score();

        assertThat(shuffled.sessions()).isPositive().isEqualTo(ordered.sessions());
        assertThat(shuffled.thresholdMetBy(0.5)).isEqualTo(ordered.thresholdMetBy(0.5));
    }

    @Test
    void aTornLastLineIsForgivenOnlyInARecordingThatWasCutShort() throws IOException {
        UnaryOperator<String> tear = csv -> csv.substring(0, csv.length() - 30);

        assertThat(rows(edited(tear, json -> json.replace("\"complete\" : true", "\"complete\" : false"))))
                .hasSize(rows(Recording.open(VERSION_1)).size() - 1);
        assertThatThrownBy(() -> rows(edited(tear, json -> json)))
                .hasMessageContainingAll("operations.csv, line", "fields");
    }

    @Test
    void aFileThatWasCutAtTheEndOfALineIsRefused() throws IOException {
        Recording original = Recording.open(VERSION_1);
        try (RecordingWriter writer = new RecordingWriter(folder, original.setup())) {
            original.manifest().cases().forEach(writer::put);
            original.forEachRow(writer::add);
            writer.complete();
        }
        List<String> lines = Files.readAllLines(folder.resolve("operations.csv"));
        Files.write(folder.resolve("operations.csv"), lines.subList(0, lines.size() - 1));

        assertThatThrownBy(() -> rows(Recording.open(folder)))
                .hasMessageContaining("has %d rows, and %d were recorded", lines.size() - 2, lines.size() - 1);
    }

    @Test
    void anOlderRecordingThatLacksAWholeCaseIsRefused() {
        assertThatThrownBy(() -> rows(
                        edited(csv -> csv.lines().limit(5).collect(Collectors.joining("\n", "", "\n")), json -> json)))
                .hasMessageContaining("no row of case 1");
    }

    @Test
    void aBadValueNamesItsLineAndColumn() {
        assertThatThrownBy(() -> rows(edited(csv -> csv.replaceFirst(",connect,", ",conect,"), json -> json)))
                .hasMessageContainingAll("operations.csv, line 2", "Msg", "conect");
    }

    @Test
    void aNewerVersionIsRefusedByName() {
        assertThatThrownBy(() -> edited(csv -> csv, json -> json.replace("\"version\" : 1", "\"version\" : 7")))
                .hasMessageContainingAll("version 7", "Upgrade");
    }

    private Recording edited(UnaryOperator<String> operations, UnaryOperator<String> manifest) throws IOException {
        Files.writeString(
                folder.resolve("operations.csv"),
                operations.apply(Files.readString(VERSION_1.resolve("operations.csv"))));
        Files.writeString(
                folder.resolve("manifest.json"), manifest.apply(Files.readString(VERSION_1.resolve("manifest.json"))));
        return Recording.open(folder);
    }

    private static List<Row> rows(Recording recording) {
        List<Row> rows = new ArrayList<>();
        recording.forEachRow(rows::add);
        return rows;
    }
}
