package org.brokercast.app.compare;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.app.view.DescriptionView;
import org.brokercast.app.view.RecordingView;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Manifest;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.files.Description;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;

/** Recordings side by side. One recording of each cannot show how much two runs differ by chance, so there is no verdict. */
public record RecordingsReport(List<Entry> recordings, List<String> differences) {
    /** One recording, under its folder's name or, where that is not enough, its path. The knee is absent where it has none. */
    record Entry(
            String folder,
            String broker,
            @Nullable Integer knee,
            List<Run> cases,
            @JsonIgnore Description description) {}

    /** One case, with its figures under the names of {@link Figure}. */
    record Run(int clients, @JsonIgnore Profile profile, double operationsPerSecond, Map<String, Double> figures) {}

    /** Whether a path is a folder that {@code record} wrote. */
    public static boolean isRecording(Path path) {
        return Files.exists(path.resolve(Manifest.FILE));
    }

    /** The same, or a folder that keeps its recording in a subfolder, as the quick start's and a cell's do. */
    public static boolean holdsRecording(Path path) {
        return isRecording(path) || isRecording(path.resolve("recording"));
    }

    public static RecordingsReport of(List<Path> folders) {
        folders.forEach(
                folder -> InputException.require(
                        holdsRecording(folder),
                        folder
                                + " is no recording, and another folder is. Name only folders that 'record' wrote, or only folders that 'run' wrote."));
        List<Recording> all = folders.stream().map(Recording::open).toList();
        Map<String, Function<Setup, Object>> aspects = new TreeMap<>(Map.of(
                "CPU cap",
                setup -> setup.broker().cap(),
                "machine",
                Setup::machine,
                "MQTT version",
                Setup::protocol,
                "network path",
                setup -> setup.broker().network(),
                "profile",
                Setup::profile));
        aspects.values()
                .removeIf(aspect -> all.stream()
                                .map(Recording::setup)
                                .map(aspect)
                                .distinct()
                                .count()
                        == 1);
        List<String> names = folders.stream()
                .map(folder ->
                        String.valueOf(folder.toAbsolutePath().normalize().getFileName()))
                .toList();
        boolean distinct = Set.copyOf(names).size() == names.size();
        return new RecordingsReport(
                IntStream.range(0, all.size())
                        .mapToObj(i ->
                                entry(distinct ? names.get(i) : folders.get(i).toString(), all.get(i)))
                        .toList(),
                List.copyOf(aspects.keySet()));
    }

    private static Entry entry(String folder, Recording recording) {
        return new Entry(
                folder,
                recording.setup().broker().phrase(),
                RecordingView.kneeOf(recording.manifest()),
                recording.observations().stream()
                        .map(seen -> new Run(
                                seen.of().clients(),
                                seen.of().profile(),
                                seen.result().traffic() == null
                                        ? 0
                                        : seen.result().traffic().operationsPerSecond(),
                                Figure.of(seen, recording.setup().deadlineMs())))
                        .toList(),
                Description.of(recording));
    }

    /** Each recording's case of the heaviest load that all have; none where they share no load. */
    private List<Run> common() {
        return recordings.get(0).cases.stream()
                .sorted(Comparator.comparingDouble((Run run) -> run.clients * run.profile.pace())
                        .reversed())
                .map(wanted -> recordings.stream()
                        .flatMap(entry -> entry.cases.stream()
                                .filter(run -> run.clients == wanted.clients && run.profile.equals(wanted.profile))
                                .limit(1))
                        .toList())
                .filter(runs -> runs.size() == recordings.size())
                .findFirst()
                .orElse(List.of());
    }

    private List<Section> details() {
        Table brokers = new Table("recording", "broker", "cases", "clients at which it began to stall").leftAligned();
        recordings.forEach(entry ->
                brokers.add(entry.folder, entry.broker, entry.cases.size(), Objects.toString(entry.knee, "not found")));
        List<Section> sections = new ArrayList<>(List.of(new Section("The recordings", List.of(), brokers)));
        List<Run> runs = common();
        if (!runs.isEmpty()) {
            Table figures = new Table(
                    Stream.concat(Stream.of("figure"), recordings.stream().map(Entry::folder))
                            .toList());
            Figure.ALL.stream()
                    .filter(figure -> runs.stream().anyMatch(run -> run.figures.containsKey(figure.name())))
                    .forEach(figure -> figures.add(Stream.concat(
                                    Stream.of(figure.label()),
                                    runs.stream()
                                            .map(run ->
                                                    Units.brief(run.figures.getOrDefault(figure.name(), Double.NaN))))
                            .toList()));
            sections.add(new Section(
                    "With " + Units.counted(runs.get(0).clients, "client"),
                    List.of(
                            "This is the heaviest load that every recording has. Less is better. A figure of too few operations is left out."),
                    figures));
        }
        return sections;
    }

    private PlainAnswer answer() {
        String certainty = recordings.size() == 1
                ? "This is one recording, and another would differ somewhat."
                : "This is no verdict, because one recording of each cannot show how much two runs differ by chance. For a verdict, use 'run' with --broker twice.";
        return new PlainAnswer(
                finding(),
                certainty
                        + (differences.isEmpty()
                                ? ""
                                : " The recordings also differ in these: " + String.join(", ", differences) + "."),
                "");
    }

    private String finding() {
        if (recordings.stream().allMatch(entry -> entry.knee != null)) {
            return "The broker began to stall at about " + each(i -> recordings.get(i).knee + " clients") + ".";
        }
        List<Run> runs = common();
        if (runs.isEmpty() && recordings.size() == 1) {
            return new DescriptionView(recordings.get(0).description).sentence(Operation.PUBLISH);
        }
        if (runs.isEmpty()) {
            return "The recordings have no load in common, so only a chart compares them. For a table, record each with the same --clients and --profile.";
        }
        return Stream.of("p99", "p95", "p50")
                .flatMap(percentile ->
                        Figure.ALL.stream().filter(figure -> figure.name().endsWith(percentile)))
                .filter(figure -> runs.stream().allMatch(run -> run.figures.containsKey(figure.name())))
                .findFirst()
                .map(figure -> "With " + Units.counted(runs.get(0).clients, "client") + ", the broker "
                        + figure.clause(runs.get(0).figures.getOrDefault(figure.name(), 0.0))
                                .replaceFirst("(?<=within ).*", "")
                        + each(i -> figure.amount(runs.get(i).figures.getOrDefault(figure.name(), 0.0))) + ".")
                .orElse(
                        "Too few operations were recorded under one load to tell how long they take. Record for longer.");
    }

    private String each(IntFunction<String> value) {
        return IntStream.range(0, recordings.size())
                .mapToObj(i -> value.apply(i) + " in " + recordings.get(i).folder)
                .collect(Collectors.joining(", and "));
    }

    public Report report() {
        return Report.of(answer(), this)
                .with(details())
                .with(recordings.stream()
                        .map(entry -> new DescriptionView(entry.description)
                                .latencies("Latency: " + entry.folder)
                                .in(Section.Place.APPENDIX))
                        .toList())
                .with(new Report.Charts(
                        "recordings.js",
                        this,
                        Map.of(
                                "recordings",
                                recordings.stream().map(Entry::folder).toList())));
    }
}
