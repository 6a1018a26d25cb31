package org.brokercast.app.command.campaign;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.console.Destination;
import org.brokercast.app.console.ExitCode;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.option.ProfileOptions;
import org.brokercast.app.report.Comparison;
import org.brokercast.app.report.Results;
import org.brokercast.bench.Settings;
import org.brokercast.bench.broker.BrokerEntry;
import org.brokercast.bench.broker.BrokerSpec;
import org.brokercast.bench.client.Access;
import org.brokercast.bench.client.Driver;
import org.brokercast.bench.client.Protocol;
import org.brokercast.bench.verify.LiveComparison;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "compare",
        description =
                "Tests two results of one campaign, or two live brokers, for a regression. Exits 1 if there is one, and 3 where the data cannot exclude one.",
        footer = {
            "  brokercast compare results-1.0 results-1.1 --tolerance 10%%",
            "  brokercast compare --live old.yaml new.yaml --tolerance 5%%"
        })
public final class CompareCommand extends Subcommand {
    @Parameters(index = "0", paramLabel = "BEFORE", description = "A folder that 'run' wrote, or its results.json.")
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

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    @Override
    public Integer call() {
        // A bare 0.1 may mean a tenth or a thousandth.
        if (!tolerance.matches("\\d{1,6}(\\.\\d+)?\\s*%|0|[1-9]\\d{0,5}(\\.\\d+)?")) {
            throw new InputException("--tolerance is a percentage, such as 10% or 0.5%.");
        }
        double share = Double.parseDouble(tolerance.replace("%", "")) / 100;
        if (live) {
            return compareLive(share);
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
        console.result(json, comparison, comparison.text());
        return ExitCode.of(comparison.verdict());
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

        Path folder = Destination.scratch("compare");
        LiveComparison comparison = LiveComparison.run(
                older, newer, new LiveComparison.Trial(settings, clients, share, budget), folder, console);
        FileUtils.deleteQuietly(folder.toFile());
        console.result(json, comparison, comparison.text());
        return ExitCode.of(comparison.verdict());
    }

    private static Figure figure(String name) {
        return Figure.ALL.stream()
                .filter(figure -> figure.name().equalsIgnoreCase(name.strip()))
                .findFirst()
                .orElseThrow(() -> new InputException("'" + name + "' is not a figure. --figures takes "
                        + Figure.ALL.stream().map(Figure::name).collect(Collectors.joining(", ")) + "."));
    }
}
