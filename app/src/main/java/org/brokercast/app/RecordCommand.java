package org.brokercast.app;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.brokercast.bench.Bench;
import org.brokercast.bench.record.Plan;
import org.brokercast.bench.record.Recorder;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.Recording;
import org.brokercast.model.session.Profile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "record",
        description = "Runs sessions on a broker, and logs every operation.",
        footer = "  brokercast record --broker mosquitto --cpu 5 --plan explore --duration 3m --out rec")
final class RecordCommand implements Callable<Integer> {
    private static final Duration EXPLORE_TIME = Duration.ofMinutes(5);
    private static final Duration TIME_PER_CASE = Duration.ofSeconds(30);
    private static final Duration THESIS_TIME = Duration.ofHours(12);

    private final Console console;

    @Mixin
    BrokerOptions broker;

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "A new or empty folder.")
    Path out;

    @Option(names = "--plan", paramLabel = "thesis|explore", description = "How cases are chosen (default: explore).")
    @Nullable
    String plan;

    @Option(
            names = "--clients",
            split = ",",
            paramLabel = "N",
            description = "Instead of a plan: one case for each number.")
    @Nullable
    List<Integer> clients;

    @Option(
            names = {"--duration", "--budget"},
            paramLabel = "TIME",
            description =
                    "Of the whole recording (default: explore 5m, 30s for each of --clients, thesis all 100 cases).")
    @Nullable
    Duration duration;

    @Mixin
    ProfileOptions profile;

    @Mixin
    CommonOptions common;

    RecordCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Plan chosen = plan();

        Recording recording;
        try (Bench bench = broker.start(
                broker.resolve(console),
                profile.orElse(Profile.DEFAULT),
                common.seed,
                Destination.emptyFolder(out),
                console)) {
            recording = Recorder.record(bench, chosen, out);
        }
        RecordingView view = RecordingView.of(recording);
        console.result(common.json, view, view.text() + "\nSaved in " + out + ".");
        return ExitCode.DONE;
    }

    private Plan plan() {
        if (clients != null && plan != null) {
            throw new InputException("Give either --plan or --clients, not both.");
        }
        if (clients != null) {
            return Plan.fixed(
                    clients, Objects.requireNonNullElse(duration, TIME_PER_CASE.multipliedBy(clients.size())));
        }
        if ("thesis".equalsIgnoreCase(plan) && profile.think != null) {
            throw new InputException("The thesis plan has no think time. Leave out --think, or use --plan explore.");
        }
        return switch (Objects.requireNonNullElse(plan, "explore").toLowerCase(Locale.ROOT)) {
            case "explore" -> Plan.explore(Objects.requireNonNullElse(duration, EXPLORE_TIME));
            case "thesis" -> Plan.thesis(Objects.requireNonNullElse(duration, THESIS_TIME));
            default -> throw new InputException("'" + plan + "' is not a plan. Use thesis or explore.");
        };
    }
}
