package org.brokercast.app.compare;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.function.DoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.live.LatencyLog;
import org.brokercast.app.live.Live;
import org.brokercast.app.live.LiveOptions;
import org.brokercast.app.load.LoadDocument;
import org.brokercast.app.option.ProfileOptions;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Ruling;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.StoredReport;
import org.brokercast.app.render.Table;
import org.brokercast.bench.verify.LiveComparison;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.smc.stats.LogSample;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description =
                "Tells whether a change made a broker worse: from two running brokers with --live, from two results of one campaign, or side by side from two loads or recordings. Exits 1 on a regression, and 3 where the data cannot tell.",
        footer = {
            "  brokercast compare results-1.0 results-1.1 --tolerance 10%%",
            "  brokercast compare --live old.yaml new.yaml --tolerance 5%%"
        })
public final class CompareCommand extends Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "BEFORE",
            description = "A folder that 'run', 'load' or 'record' wrote, or a results.json.")
    String before;

    @Parameters(index = "1", paramLabel = "AFTER", description = "The same, of the later run.")
    String after;

    @Option(
            names = "--tolerance",
            paramLabel = "PERCENT",
            description = "By how much a figure may get worse (default: 10%%).")
    String tolerance = "10";

    @Option(
            names = "--figures",
            split = ",",
            paramLabel = "NAME",
            description = "Compare only these, such as 'capacity,publish p95' (default: all).")
    @Nullable
    List<String> figures;

    @Option(
            names = "--live",
            description =
                    "BEFORE and AFTER are brokers, as --broker takes them. Run both at the same time, and compare their CPU time.")
    boolean live;

    @Option(names = "--budget", paramLabel = "TIME", description = "With --live: when it ends undecided (default: 3m).")
    Duration budget = Defaults.LIVE_COMPARISON_BUDGET;

    @Option(names = "--clients", paramLabel = "N", description = "With --live: the number of clients (default: 30).")
    int clients = LiveComparison.CLIENTS;

    @Option(
            names = "--protocol",
            paramLabel = "5|3.1.1",
            description = "With --live: the MQTT version (default: 5, or 3.1.1 for nats).")
    @Nullable
    Protocol protocol;

    @Option(names = "--seed", paramLabel = "N", description = "With --live: the seed of the sessions (default: 1).")
    long seed = Defaults.SEED;

    @Mixin
    ProfileOptions profile;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description =
                    "With --live: a new or empty folder for the report, junit.xml, the histograms and the brokers' logs.")
    @Nullable
    Path out;

    @Mixin
    LiveOptions watching;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    @Override
    public Integer call() {
        // A bare 0.1 may mean a tenth or a thousandth.
        if (!tolerance.matches("\\d{1,6}(\\.\\d+)?\\s*%|0|[1-9]\\d{0,5}(\\.\\d+)?")) {
            throw new InputException("--tolerance is a percentage, such as 10% or 0.5%.");
        }
        double share = Double.parseDouble(tolerance.replace("%", "")) / 100;
        console.given().refuseAllBut(!live, "without --live", "--tolerance", "--figures");
        console.given().refuse(live, "with --live, where CPU time alone decides", "--figures");
        if (live) {
            return compareLive(share);
        }
        List<Path> paths = List.of(Path.of(before), Path.of(after));
        boolean loads = paths.stream().anyMatch(LoadDocument::isIn);
        if (loads || paths.stream().anyMatch(RecordingsReport::isRecording)) {
            console.given().refuseAllBut(true, "on " + (loads ? "loads" : "recordings") + ", which get no verdict");
            Report both = loads
                    ? LoadsReport.of(paths).report()
                    : RecordingsReport.of(paths).report();
            return console.deliver(
                    Report.of(
                                    both.answer(),
                                    ((ObjectNode) Documents.toTree(both.json()))
                                            .put("verdict", Verdict.UNDECIDED.toString()))
                            .with(both.sections())
                            .ruled(List.of(Ruling.of(
                                    after,
                                    "no regression",
                                    Verdict.UNDECIDED,
                                    both.answer().certainty(),
                                    0)))
                            .then((loads ? "for a page" : "for a chart") + ", run: brokercast report "
                                    + PlainAnswer.word(before) + " " + PlainAnswer.word(after) + " --out both"),
                    json);
        }
        Comparison comparison = Comparison.of(
                Results.read(Path.of(before)),
                Results.read(Path.of(after)),
                share,
                figures == null
                        ? Figure.ALL
                        : figures.stream()
                                .map(CompareCommand::figure)
                                .distinct()
                                .toList());
        return console.deliver(
                Report.of(comparison.answer(), comparison)
                        .with(Section.plain(comparison.detail()))
                        .ruled(List.of(Ruling.of(
                                after,
                                "no regression",
                                comparison.verdict(),
                                comparison.answer().answer(),
                                0)))
                        .then("to measure both brokers at the same time, run: brokercast compare --live OLD NEW"),
                json);
    }

    private int compareLive(double share) {
        BrokerEntry.Resolved older = BrokerEntry.resolve(before, Map.of(), console.environment);
        BrokerEntry.Resolved newer = BrokerEntry.resolve(after, Map.of(), console.environment);
        Settings settings = new Settings(
                Cap.NONE,
                Objects.requireNonNullElse(protocol, BrokerSpec.spokenByAll(Stream.of(older.spec(), newer.spec()))),
                Driver.NETTY,
                Access.OPEN,
                profile.orElse(LiveComparison.PROFILE),
                Defaults.DEADLINE,
                Settings.MOST_WARMUP,
                seed);

        Path folder = console.destinations.folderOrScratch(out, "compare");
        LiveComparison comparison;
        try (Live shown = watching.open(console);
                LatencyLog ofOlder = Live.UNSEEN.logging(out == null ? null : out.resolve("old"));
                LatencyLog ofNewer = shown.logging(out == null ? null : out.resolve("new"))) {
            comparison = LiveComparison.run(
                    older,
                    newer,
                    new LiveComparison.Trial(settings, clients, share, budget),
                    folder,
                    console,
                    (first, second) -> {
                        first.observe(ofOlder);
                        second.observe(ofNewer);
                    });
        }
        PlainAnswer answer = liveAnswer(comparison);
        Report report = Report.of(answer, comparison)
                .ruled(List.of(Ruling.of(
                        after, "no regression", comparison.verdict(), answer.answer() + " " + answer.certainty(), 0)))
                .noting(console.notices())
                .with(comparison.pairs() == 0 ? List.of() : List.of(ratios(comparison)));
        return console.deliver(StoredReport.saved(report, out), json, out);
    }

    private static Section ratios(LiveComparison comparison) {
        Table table = new Table("figure", "new against old", "at least", "at most");
        BiConsumer<String, LogSample.Estimate> row = (figure, ratio) -> table.add(
                figure, Table.fixed(ratio.value(), 3), Table.fixed(ratio.low(), 3), Table.fixed(ratio.high(), 3));
        Optional.ofNullable(comparison.cpuRatio()).ifPresent(cpu -> row.accept("CPU time per operation", cpu));
        comparison.latencyRatios().forEach((name, ratio) -> row.accept("Latency, " + name, ratio));
        return new Section(
                "The new broker against the old one, over " + Units.counted(comparison.pairs(), "round"),
                List.of(
                        "1 means the same. The range allows for noise: one that includes 1 shows no clear difference. Only the CPU time decides the verdict."),
                table);
    }

    private PlainAnswer liveAnswer(LiveComparison comparison) {
        LogSample.Estimate cpu = comparison.cpuRatio();
        DoubleFunction<String> change =
                ratio -> Math.round(100 * Math.abs(ratio - 1)) + (ratio < 1 ? " % less" : " % more");
        String allowed = "the " + Units.brief(100 * comparison.tolerance()) + " % that you allow";
        String found = cpu == null
                ? ""
                : " " + after + " needs " + change.apply(cpu.value()) + " CPU time for an operation than " + before
                        + ".";
        String range = cpu == null || cpu.low() == null || cpu.high() == null
                ? ""
                : "Allowing for noise, it is between " + change.apply(cpu.low()) + " and " + change.apply(cpu.high())
                        + ". All of that range is ";
        return switch (comparison.verdict()) {
            case HOLDS ->
                new PlainAnswer(
                        "No regression:" + found,
                        range + "within " + allowed + ".",
                        "in CI, rely on the exit code, which is 0 here and 1 for a regression. To check its behaviour too, run: brokercast check --broker "
                                + PlainAnswer.word(after));
            case FAILS ->
                new PlainAnswer(
                        "Regression:" + found,
                        range + "beyond " + allowed + ". " + comparison.reason(),
                        "to rank them on every figure, memory included, run: brokercast run --broker "
                                + PlainAnswer.word(before) + " --broker " + PlainAnswer.word(after)
                                + " --measure-only");
            case UNDECIDED ->
                new PlainAnswer(
                        "Undecided:" + found,
                        comparison.reason(),
                        comparison.wholeLoad()
                                ? "to measure for longer, run: "
                                        + console.again("--budget " + (1 + 3 * budget.toMinutes()) + "m", "--budget")
                                : "change the broker or the profile as said above, and run the command again.");
        };
    }

    private static Figure figure(String name) {
        return Figure.ALL.stream()
                .filter(figure -> figure.name().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new InputException("'" + name + "' is not a figure. --figures takes "
                        + Figure.ALL.stream().map(Figure::name).collect(Collectors.joining(", ")) + "."));
    }
}
