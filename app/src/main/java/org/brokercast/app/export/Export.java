package org.brokercast.app.export;

import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.render.Flags;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.document.CsvFile;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.recording.files.RowText;
import org.brokercast.model.session.Phase;
import org.brokercast.smc.forecast.Estimator;

/** Writes recordings and tables for other tools. */
public record Export(Path folder, Progress progress) {
    private static final int MOST_BUFFERED_ROWS = 50_000;
    private static final int MOST_NAME_CHARACTERS = 80;

    /**
     * A recording, and what tells it from others.
     *
     * @param model whose prediction each row gets, if any
     */
    public record Source(Cell cell, Recording recording, Supplier<Optional<Estimator>> model) {}

    /** Writes every row of every recording into one file. Without a recording, there is no file. */
    public void tidy(String file, List<Source> sources, boolean predicted) {
        if (sources.isEmpty()) {
            return;
        }
        write(folder.resolve(file), ',', csv -> {
            csv.accept(join(RowText.DATASET_COLUMNS, RowText.COLUMNS, predicted ? List.of("Prediction") : List.of()));
            for (Source source : sources) {
                List<String> labels = List.of(
                        RowText.inert(source.cell.broker()),
                        source.cell.cap().toString(),
                        Integer.toString(source.cell.repeat()));
                forEachRow(
                        source, RowText.COLUMNS.size(), (row, fields) -> csv.accept(join(labels, fields, List.of())));
            }
        });
    }

    /** As mqttCheck logs: a file for each client, with semicolons, the thesis's columns and the sessions that count. */
    public void clients(Source source, Path into, boolean predicted) {
        List<String> header = join(
                RowText.COLUMNS.subList(0, RowText.THESIS_COLUMNS),
                predicted ? List.of("Prediction") : List.of(),
                List.of());
        Map<Integer, List<List<String>>> waiting = new HashMap<>();
        Runnable flush = () -> {
            waiting.forEach((client, rows) -> {
                Path file = into.resolve("client" + client + ".csv");
                List<List<String>> all = Files.exists(file) ? rows : join(List.of(header), rows, List.of());
                write(file, ';', csv -> all.forEach(csv));
            });
            waiting.clear();
        };
        AtomicLong count = new AtomicLong();
        forEachRow(source, RowText.THESIS_COLUMNS, (row, fields) -> {
            if (row.place().phase() == Phase.MEASURE) {
                waiting.computeIfAbsent(row.place().client(), client -> new ArrayList<>())
                        .add(fields);
                if (count.incrementAndGet() % MOST_BUFFERED_ROWS == 0) {
                    flush.run();
                }
            }
        });
        flush.run();
    }

    private void forEachRow(Source source, int columns, BiConsumer<Row, List<String>> action) {
        progress.note("Exporting " + source.cell.phrase() + ".");
        RowText text = new RowText(
                source.recording.setup(), source.recording.manifest().cases());
        Optional<Estimator> model = source.model.get();
        Map<List<Integer>, Trail> trails = new HashMap<>();
        source.recording.forEachRow(row -> action.accept(
                row,
                join(
                        text.fields(row).subList(0, columns),
                        model.map(estimator -> Float.toString((float) predict(estimator, row, trails))).stream()
                                .toList(),
                        List.of())));
    }

    private static double predict(Estimator estimator, Row row, Map<List<Integer>, Trail> trails) {
        Learning learning = estimator.stored().learning();
        List<Integer> client = List.of(row.place().caseId(), row.place().client());
        Trail trail = new Trail(row.operation(), learning.features(row), trails.get(client))
                .last(estimator.predictor().steps());
        if (learning.learnsFrom(row)) {
            trails.put(client, trail);
        }
        return estimator.predictor().predict(trail);
    }

    /** A file in {@code tables} for each section that has a table. */
    public void tables(List<Section> sections) {
        int number = 0;
        for (Section section : sections) {
            Table table = section.table();
            if (table != null) {
                String name = StringUtils.left(
                        section.title().toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-"), MOST_NAME_CHARACTERS);
                write(
                        folder.resolve("tables")
                                .resolve(Units.format("%02d-%s.csv", ++number, StringUtils.strip(name, "-"))),
                        table);
            }
        }
    }

    /** A file in {@code numbers} for each table, under its key. */
    public void numbers(Map<String, Table> tables) {
        tables.forEach((name, table) -> write(folder.resolve("numbers").resolve(name + ".csv"), table));
    }

    private static void write(Path file, Table table) {
        write(
                file,
                ',',
                csv -> table.rows()
                        .forEach(row -> csv.accept(
                                row.stream().map(Flags::in).map(RowText::inert).toList())));
    }

    private static <T> List<T> join(List<T> first, List<T> second, List<T> third) {
        return Stream.of(first, second, third).flatMap(List::stream).toList();
    }

    private static void write(Path file, char separator, Consumer<Consumer<List<String>>> content) {
        try (CsvFile csv = new CsvFile(file, separator, StandardOpenOption.CREATE, StandardOpenOption.APPEND)) {
            content.accept(csv::add);
        }
    }
}
