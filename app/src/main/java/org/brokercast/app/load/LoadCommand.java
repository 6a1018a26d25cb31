package org.brokercast.app.load;

import io.netty.util.NetUtil;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import org.brokercast.app.console.ExitCode;
import org.brokercast.app.console.GivenOptions;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.live.LatencyLog;
import org.brokercast.app.live.Live;
import org.brokercast.app.live.LiveOptions;
import org.brokercast.app.option.BrokerOptions;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.app.option.WorkerOptions;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.bench.load.LoadResult;
import org.brokercast.bench.load.MaxSearch;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Reason;
import org.brokercast.model.requirement.Remedy;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.LoadLength;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "load",
        description = "Puts a fleet's traffic on a broker, or finds the most that it carries.",
        footer = {
            "  brokercast load --broker mqtt://localhost:1883 --publishers 1000 --rate 1/s --subscribers 5",
            "  brokercast load --broker mosquitto --profile fleet.yaml --clients 20000 --require 'p99<50ms'",
            "  brokercast load --broker mosquitto --publishers 50 --find-max rate --require 'p99<50ms'"
        })
public final class LoadCommand extends Subcommand {
    @Mixin
    FleetOptions fleet;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description =
                    "Of the stretch that counts, or of a search's last run (default: 30s, or as long as the profile's stages and events need).")
    @Nullable
    Duration duration;

    @Option(
            names = "--require",
            paramLabel = "RULE",
            description =
                    "What must hold, such as 'p99<50ms', 'commands.roundTrip.p99<1s', lost=0 or 'recovery<10s'. Repeat it for more.")
    List<String> required = new ArrayList<>();

    @Option(
            names = "--find-max",
            paramLabel = "rate|clients",
            description = "Search for the most that meets the requirements.")
    MaxSearch.@Nullable Goal goal;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new or empty folder for the report, junit.xml and the histograms.")
    @Nullable
    Path out;

    @Option(names = "--rows", description = "Also write every latency to rows.csv in --out.")
    boolean rows;

    @Mixin
    LiveOptions watching;

    @Option(
            names = "--threads",
            paramLabel = "N",
            description = "Event loops (default: one for each core; half as many beside a broker on this machine).")
    @Nullable
    Integer threads;

    @Option(
            names = "--source-address",
            split = ",",
            paramLabel = "IP",
            description =
                    "Local addresses to connect from, each with its own ports. On loopback they are chosen unasked.")
    List<String> sources = new ArrayList<>();

    @Option(names = "--dry-run", description = "With --on kubernetes: print the manifests, and make nothing.")
    boolean dryRun;

    @CommandLine.ArgGroup(validate = false, heading = "%nFor a load on several workers:%n")
    WorkerOptions workers = new WorkerOptions();

    @Mixin
    BrokerOptions broker;

    @Mixin
    CommonOptions common;

    @Override
    public Integer call() {
        InputException.require(!rows || out != null, "--rows needs --out, the folder to write them to.");
        InputException.require(
                broker.driver != Driver.PAHO,
                "A load runs on Brokercast's own client. Leave out --client paho, or use 'record'.");
        List<Requirement> requirements = Requirement.parse(required);
        BrokerEntry.Resolved resolved = broker.resolve(console);
        LoadPlan asked = plan(resolved);
        Instrument.LOAD.check(requirements, asked.profile());
        if (goal != null) {
            checkSearch(asked);
        }
        refuseUnused(asked, resolved);
        Settings settings = broker.settings(resolved, asked.profile(), common.seed, console);
        LoadSite site = workers.wanted()
                ? new LoadOnWorkers(workers, resolved, settings.protocol(), console)
                : new LoadSite.Here(resolved, console);
        InputException.require(
                !dryRun || workers.onKubernetes(),
                "--dry-run shows the manifests of --on kubernetes. Add that, or leave it out.");
        InputException.require(
                !rows || !workers.wanted(), "Workers send histograms, and no single latencies. Leave out --rows.");
        site.check(asked);
        if (dryRun && site instanceof LoadOnWorkers pods) {
            pods.showManifests(asked, common.json);
            return ExitCode.DONE;
        }

        Path folder = console.destinations.folderOrScratch(out, "load");
        LoadDocument document;
        try (Live live = watching.openEverySecond(console);
                LoadSite.Target target = site.open(settings, requirements, folder)) {
            Function<LoadPlan, LoadResult> runner = plan -> {
                try (LatencyLog log = live.logging(out, rows)) {
                    return target.runner().apply(plan, log);
                }
            };
            MaxSearch.Result search = goal == null
                    ? null
                    : MaxSearch.run(site.room(), settings, console, goal, asked, requirements, runner);
            LoadResult load = search == null ? runner.apply(asked) : search.last();
            if (load.stoppedBy() != null
                    && load.seconds() == 0
                    && (search == null || search.steps().size() == 1)) {
                throw new MachineException(load.stoppedBy());
            }
            document = new LoadDocument(
                    target.broker(),
                    target.profile(),
                    LoadLatency.shownFor(asked.profile()),
                    load,
                    search,
                    load.messages().lost() > 0 && search == null
                            ? BrokerOnLoss.in(folder).orElse(null)
                            : null,
                    console.warnings(),
                    console.doubts());
        }
        return answer(document);
    }

    /** Refuses a search that cannot work, before anything connects. */
    private void checkSearch(LoadPlan plan) {
        InputException.require(
                !required.isEmpty(), "--find-max needs something to meet, such as --require 'p99<50ms'.");
        InputException.require(
                plan.profile().stages().isEmpty(),
                "--find-max sets the load itself, so it takes a profile without stages.");
        InputException.require(
                goal != MaxSearch.Goal.RATE
                        || (plan.perSecond() > 0
                                && plan.profile().groups().stream().noneMatch(Group::unpaced)),
                "--find-max rate needs publishers with a rate to start from. Give one such as --rate 10/s.");
    }

    private void refuseUnused(LoadPlan plan, BrokerEntry.Resolved resolved) {
        GivenOptions given = console.given();
        List<Group> groups = plan.profile().groups();
        given.refuseUnusedSpeed(given.names().contains("--cpu"), resolved.spec().launched());

        given.refuse(
                plan.roster().streams().stream().noneMatch(MessageStream::acknowledged),
                "where no message is acknowledged",
                "--in-flight");
        given.refuse(groups.stream().allMatch(group -> group.filters().isEmpty()), "without subscribers", "--shared");
    }

    private int answer(LoadDocument document) {
        if (out != null) {
            ReportFiles.writeJson(out.resolve(LoadDocument.FILE), document.toTree());
        }
        return console.deliver(document.report().then(next(document)), common.json, out);
    }

    private String next(LoadDocument document) {
        LoadResult load = document.load();
        if (duration != null
                && load.stoppedBy() == null
                && load.requirements().stream()
                        .anyMatch(finding ->
                                finding.reason() instanceof Reason.NotRun gaps && gaps.remedy() == Remedy.MORE_TIME)) {
            return "to run all of the profile, run: "
                    + console.again("", "--duration").strip();
        }
        if (load.stoppedBy() != null || load.notRun().isPresent()) {
            return "";
        }
        if (load.troubles().windowTooSmall() && goal == null) {
            return "for a wider window, run: " + console.again("--in-flight 10000", "--in-flight");
        }
        if (required.isEmpty()) {
            return "for a pass or a fail, run: " + console.again("--require 'p99<50ms'");
        }
        if (goal != null || document.verdict() == Verdict.UNDECIDED) {
            return "to measure for longer, run: "
                    + console.again(
                            "--duration " + (1 + Math.round(document.load().seconds() / 20)) + "m", "--duration");
        }
        if (!document.profile().stages().isEmpty()) {
            return "";
        }
        return "to find the most that it carries, run: " + console.again("--find-max clients");
    }

    private LoadPlan plan(BrokerEntry.Resolved resolved) {
        Roster roster = fleet.roster(goal == MaxSearch.Goal.CLIENTS);
        String url = resolved.entry().url();
        int cores = Runtime.getRuntime().availableProcessors();
        boolean local = url == null || Endpoint.parse(url).network().endsWith("loopback");
        return new LoadPlan(
                roster,
                1,
                fleet.scale(),
                Objects.requireNonNullElse(duration, new LoadLength(roster.profile()).usual()),
                Objects.requireNonNullElse(broker.warmup, Defaults.LOAD_WARMUP),
                Objects.requireNonNullElse(broker.deadline, Defaults.DEADLINE),
                Objects.requireNonNullElse(
                        threads,
                        workers.onKubernetes()
                                ? (int) Math.ceil(workers.cores())
                                : Math.max(1, (local ? cores / 2 : cores) / Math.max(1, workers.count()))),
                sources.stream().map(LoadCommand::localAddress).toList(),
                true,
                common.seed);
    }

    private static InetAddress localAddress(String text) {
        InetAddress address = NetUtil.createInetAddressFromIpAddressString(text.strip());
        InputException.require(address != null, "--source-address takes IP addresses, and '" + text + "' is none.");
        try (Socket trial = new Socket()) {
            trial.bind(new InetSocketAddress(address, 0));
            return address;
        } catch (IOException e) {
            throw new InputException(
                    text
                            + " is no address of this machine. Add it to an interface, or leave it out of --source-address.",
                    e);
        }
    }
}
