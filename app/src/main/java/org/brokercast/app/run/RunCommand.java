package org.brokercast.app.run;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.campaign.Lineup;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.Shard;
import org.brokercast.app.campaign.results.CampaignReport;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.campaign.running.CampaignRun;
import org.brokercast.app.campaign.running.Timetable;
import org.brokercast.app.check.BasicCheck;
import org.brokercast.app.console.ExitCode;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.live.Live;
import org.brokercast.app.live.LiveOptions;
import org.brokercast.app.option.BrokerOptions;
import org.brokercast.app.option.WorkerOptions;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.app.render.Ruling;
import org.brokercast.app.thesis.Reproduction;
import org.brokercast.app.thesis.ThesisReport;
import org.brokercast.app.thesis.ThesisRun;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "run",
        description = {
            "Finds how many clients a broker serves, or compares brokers, and writes report.html.",
            "With one broker or none, this is the quick start, which takes about five minutes. Without --broker it uses the built-in HiveMQ.",
            "With several brokers or caps, or with a campaign's file, it ranks the brokers. Options override the file's keys."
        },
        footer = {
            "  brokercast run",
            "  brokercast run --broker mosquitto --cpu 5",
            "  brokercast run --broker mosquitto --broker nats --measure-only",
            "  brokercast run --broker docker:mosquitto --broker docker:emqx --broker docker:vernemq --cpu 1,5,10 --accept-eula",
            "  brokercast run campaign.yaml --out results",
            "  brokercast run thesis --broker mosquitto --cpu 5 --scale 0.2"
        })
public final class RunCommand extends Subcommand implements BrokerOptions.Repeatable, BrokerOptions.ManyCaps {
    private static final Duration NO_BUDGET = Duration.ofDays(10_000);

    @Mixin
    CampaignOptions campaign;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description =
                    "A new or empty folder, or that of the campaign to resume (default: brokercast-run-DATE-TIME).")
    @Nullable
    Path out;

    @Option(
            names = "--dry-run",
            description =
                    "List the runs and their expected time, try the caps, and run nothing. With --on kubernetes, print the manifests.")
    boolean dryRun;

    @Option(names = "--shard", paramLabel = "K/N", description = "Run only the Kth of N shares of the repeats.")
    Shard shard = Shard.WHOLE;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description =
                    "The time of the whole job, which shortens its measurements to fit (default: 280s for the quick start, else none).")
    @Nullable
    Duration budget;

    @CommandLine.ArgGroup(validate = false, heading = "%nFor a campaign on several workers:%n")
    WorkerOptions workers = new WorkerOptions();

    @Mixin
    LiveOptions watching;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    @Override
    public void addBroker(String name) {
        campaign.furtherBrokers.add(name);
    }

    @Override
    public BrokerOptions brokerOptions() {
        return campaign.broker;
    }

    @Override
    public Integer call() {
        Lineup lineup = campaign.lineup(budget, shard.of() > 1 || workers.wanted(), out, console);
        List<Cell> cells = shard.cells(lineup.campaign());
        Timetable timetable = campaign.timetable(lineup, budget);
        if (lineup.campaign().rank() != null) {
            timetable = timetable.fitting(timeToMeasure(lineup), cells, Timetable.Standing.FRESH);
        }
        CampaignOnWorkers shared =
                workers.wanted() ? new CampaignOnWorkers(workers, lineup, campaign.broker.speed(), console) : null;
        console.given()
                .refuse(
                        shared != null && campaign.quickStart(),
                        "on workers, where the quick start seeks no capacity. Name a campaign",
                        "--require");
        console.given().refuse(shared != null || dryRun, "where this process measures nothing", "--prometheus");
        console.given().refuse(shared != null, "on workers", "--one-at-a-time", "--check");
        console.given().refuse(shared == null, "without --workers or --on", "--start-timeout");
        InputException.require(
                shared == null || (shard.of() == 1 && budget == null),
                "Each worker runs a whole shard, so leave out --shard and --budget.");
        if (shared != null && dryRun && workers.onKubernetes()) {
            shared.showManifests(json);
            return ExitCode.DONE;
        }
        if (dryRun) {
            return console.deliver(
                    DryRun.of(timetable, cells, timeToMeasure(lineup)).report(), json);
        }
        ResultFolder folder = ResultFolder.claim(
                console.destinations.resumable(
                        out, "run", path -> !campaign.quickStart() && ResultFolder.holdsCampaign(path)),
                lineup.campaign());
        if (shared != null) {
            return runOnWorkers(shared, folder);
        }
        try (Live live = watching.open(console)) {
            return run(timetable, cells, folder, live);
        }
    }

    /** The quick start has shared out its budget already. */
    private Duration timeToMeasure(Lineup lineup) {
        return budget == null || campaign.quickStart()
                ? NO_BUDGET
                : budget.minus(Defaults.CHECK_BUDGET.multipliedBy(
                        campaign.rivals.check ? lineup.brokers().size() : 0));
    }

    private int runOnWorkers(CampaignOnWorkers shared, ResultFolder folder) {
        console.note("If it is cut short, run it again with --out " + folder.path() + ".");
        List<String> lost = new ArrayList<>();
        savingOnInterrupt(folder, () -> lost.addAll(shared.run(folder)));
        Report report = CampaignReport.saved(Results.of(List.of(folder)).without(lost), folder.path());
        if (!lost.isEmpty()) {
            report = report.ruled(report.rulings().stream()
                    .map(ruling -> ruling.overruled(Ruling.Status.UNDECIDED, "undecided: " + String.join(" ", lost)))
                    .toList());
        }
        return console.deliver(report, json, folder.path());
    }

    private int run(Timetable timetable, List<Cell> cells, ResultFolder folder, Live live) {
        Lineup lineup = timetable.lineup();
        Path path = folder.path();
        if (!campaign.quickStart()) {
            console.note("This takes " + DryRun.estimate(timetable, cells, timeToMeasure(lineup))
                    + (campaign.rivals.check ? " The check of each broker adds a minute." : "")
                    + " If it is cut short, run it again with --out " + path + ".");
        }
        Duration time = timeToMeasure(lineup);
        if (lineup.campaign().thesis() != null) {
            savingOnInterrupt(folder, () -> new ThesisRun(lineup, folder, console, live).run(cells, time));
            return console.deliver(saved(folder, cells), json, path);
        }
        savingOnInterrupt(folder, () -> {
            new CampaignRun(timetable, folder, campaign.broker.speed(), console, live).run(cells, time);
            if (campaign.rivals.check) {
                lineup.brokers()
                        .forEach((name, broker) ->
                                BasicCheck.run(name, broker, lineup.campaign().seed(), folder.checkOf(name), console));
            }
        });
        Results results = Results.of(List.of(folder));
        Report report = CampaignReport.saved(results, path);
        if (campaign.quickStart()) {
            return endQuickStart(results, report, path);
        }
        if (shard.of() > 1
                && ExitCode.of(report) == ExitCode.UNDECIDED
                && Collections.disjoint(cells, results.missing())) {
            // A shard holds only a part of each test, so an undecided one is left to the report of all shards.
            String later =
                    "This shard is finished. 'brokercast report' with the folders of all shards gives the verdict.";
            console.note(later);
            report = report.ruled(report.rulings().stream()
                    .map(ruling -> ruling.status() == Ruling.Status.UNDECIDED
                            ? ruling.overruled(Ruling.Status.SKIPPED, later)
                            : ruling)
                    .toList());
        }
        return console.deliver(report, json, path);
    }

    /** An interrupted campaign still gets the report of its finished cells. */
    private static void savingOnInterrupt(ResultFolder folder, Runnable work) {
        try {
            work.run();
        } catch (CancellationException e) {
            ReportFiles.write(saved(folder, List.of()).ended(Report.Ending.INTERRUPTED), folder.path());
            throw e;
        }
    }

    private static Report saved(ResultFolder folder, List<Cell> wanted) {
        return folder.campaign().thesis() == null
                ? CampaignReport.saved(Results.of(List.of(folder)), folder.path())
                : new ThesisReport(Reproduction.of(List.of(folder))).saved(wanted, folder.path());
    }

    private int endQuickStart(Results results, Report report, Path path) {
        Findings findings = results.cells().get(0).findings();
        if (findings == null) {
            // The cell has said what went wrong, and there is no answer to print.
            ReportFiles.write(report, path);
            return ExitCode.of(report);
        }
        return console.deliver(
                QuickStart.View.of(findings, results.shortfall())
                        .in(report, console.verbose())
                        .then("the report is " + path.resolve(ReportFiles.PAGE)
                                + ". To describe your own clients, run: brokercast init profile"),
                json,
                path);
    }
}
