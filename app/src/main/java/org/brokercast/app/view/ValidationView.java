package org.brokercast.app.view;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.brokercast.app.render.Notice;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.session.Operation;
import org.brokercast.smc.forecast.Trial;
import org.brokercast.smc.train.Scorecard;
import org.brokercast.smc.train.Validation;
import org.jspecify.annotations.Nullable;

/** A validation as a report. Its JSON is what {@code validation.json} holds. */
public record ValidationView(Recording recording, Validation validation) {
    public static final String FILE = "validation.json";

    /** The report of a folder that {@code validate} wrote. */
    public static Report read(Path folder) {
        Path file = folder.resolve(FILE);
        JsonNode stored =
                Documents.fromJson(Documents.readText(file, Integer.MAX_VALUE), JsonNode.class, file.toString());
        InputException.require(
                !stored.path("scores").isEmpty() && stored.hasNonNull("points") && stored.hasNonNull("floor"),
                file + " is damaged: it holds no scores. Restore it, or make it again.");
        return new ValidationView(Recording.open(folder), Documents.fromTree(stored, Validation.class, file.toString()))
                .report()
                .noting(Notice.ofEarlyStop(stored));
    }

    public Report report() {
        Integer knee = RecordingView.kneeOf(recording.manifest());
        String broker = recording.setup().broker().phrase()
                + (knee == null ? ", no knee found" : ", knee near " + knee + " clients") + ".";
        return Report.of(answer(), validation)
                .with(
                        new Section(
                                "Forecasts beside real runs",
                                List.of(
                                        broker,
                                        "A point (*) is informative where the mean of the two real runs lies between 0.05 and 0.95.",
                                        "In brackets, " + ForecastView.INTERVAL + "."),
                                points()),
                        new Section(
                                "Errors of the forecasts",
                                List.of(
                                        "Errors are against the mean of the two real runs; the floor is one run against the other.",
                                        "The load error is the share by which the number of clients must change for the forecast to be right.",
                                        "A case is throttled where its measured p95 is at least 10 ms."),
                                summary()));
    }

    /** How far off the best kind of model was. */
    private PlainAnswer answer() {
        Scorecard best = Collections.min(
                validation.scores(),
                Comparator.comparingDouble(score -> Objects.requireNonNullElse(score.error(), 1.0)));
        Function<@Nullable Double, String> points = error ->
                error == null ? "an unknown amount" : Units.counted(Math.round(100 * error), "percentage point");
        return new PlainAnswer(
                "The best model, " + best.name() + ", forecast the share of sessions in time wrongly by "
                        + points.apply(best.error()) + " on average"
                        + (best.errorInformative() == null
                                ? "."
                                : ", and by " + points.apply(best.errorInformative()) + " near the broker's limit.")
                        + (best.loadError() == null
                                ? ""
                                : " There it was as if it had miscounted the clients by " + percent(best.loadError())
                                        + "."),
                "Two real runs of one load differed by "
                        + points.apply(validation.floor().error())
                        + " on average, so no model can be shown to do much better than that.",
                "to keep a model of this recording, run: brokercast train " + PlainAnswer.word(recording.folder())
                        + " --out model.json");
    }

    private Table points() {
        List<String> header =
                new ArrayList<>(List.of("clients", "pace", "mix", "within", "run 1", "run 2", "measured"));
        validation.scores().forEach(score -> header.add(score.name()));
        Table table = new Table(header);
        for (Validation.Point point : validation.points()) {
            List<String> row = new ArrayList<>(List.of(
                    Integer.toString(point.clients()),
                    Objects.toString(
                            point.profile().main().rate(),
                            point.profile().main().think().toString()),
                    Operation.ALL.stream()
                                    .allMatch(o ->
                                            point.profile().main().weights().share(o)
                                                    == recording
                                                            .setup()
                                                            .profile()
                                                            .main()
                                                            .weights()
                                                            .share(o))
                            ? "usual"
                            : "other",
                    Units.plain(point.withinMs()) + " ms",
                    Table.fixed(point.firstRun(), 2),
                    Table.fixed(point.secondRun(), 2),
                    (Trial.informative(point.measured()) ? "* " : "") + Table.fixed(point.measured(), 2)));
            point.forecasts().values().forEach(forecast -> row.add(ForecastView.cell(forecast)));
            table.add(row);
        }
        return table;
    }

    private Table summary() {
        Map<String, Function<Scorecard, String>> rows = new LinkedHashMap<>();
        rows.put("", Scorecard::name);
        rows.put("mean error, all points", score -> Table.fixed(score.error(), 3));
        rows.put("mean error, informative points", score -> Table.fixed(score.errorInformative(), 3));
        rows.put("  against single runs", score -> Table.fixed(score.errorOneRun(), 3));
        rows.put("load error, informative points", score -> percent(score.loadError()));
        for (String name : List.of("p50", "p95", "p99")) {
            rows.put(
                    name + " error, all cases",
                    score -> percent(score.percentileErrors().get(name)));
            rows.put(
                    name + " error, throttled cases",
                    score -> percent(score.throttledErrors().get(name)));
        }
        rows.put("interval coverage, informative", score -> percent(score.coverage()));
        rows.put("interval width, informative", score -> Table.fixed(score.width(), 3));
        rows.put(
                "capacity (real: "
                        + (validation.capacity() == null ? "not found" : Table.fixed(validation.capacity(), 1)) + ")",
                score -> score.capacity() == null
                        ? "-"
                        : Units.format(
                                "%d (%d-%d)",
                                score.capacity().clients(),
                                score.capacity().low(),
                                score.capacity().high()));
        List<Scorecard> columns = Stream.concat(validation.scores().stream(), Stream.of(validation.floor()))
                .toList();
        List<List<String>> cells = rows.entrySet().stream()
                .map(row -> Stream.concat(
                                Stream.of(row.getKey()), columns.stream().map(row.getValue()))
                        .toList())
                .toList();
        Table table = new Table(cells.get(0));
        cells.stream().skip(1).forEach(table::add);
        return table;
    }

    private static String percent(@Nullable Double share) {
        return share == null ? "-" : Table.fixed(100 * share, 0) + " %";
    }
}
