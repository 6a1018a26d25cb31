package org.brokercast.app.forecast;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.brokercast.app.campaign.CellSteps;
import org.brokercast.app.compare.RecordingsReport;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.live.LiveOptions;
import org.brokercast.app.option.BrokerOptions;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.app.option.ProfileOptions;
import org.brokercast.app.option.ThousandsCheck;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Ruling;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.StoredReport;
import org.brokercast.app.view.FindingsView;
import org.brokercast.app.view.RecordingView;
import org.brokercast.bench.record.CaseJudge;
import org.brokercast.bench.record.Plan;
import org.brokercast.bench.record.Recorder;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "record",
        description =
                "Runs client sessions on a broker, and saves the latency of every operation in a folder: a recording.",
        footer = "  brokercast record --broker mosquitto --cpu 5 --plan explore --duration 3m --out rec")
public final class RecordCommand extends Subcommand {
    @Mixin
    BrokerOptions broker;

    @Option(names = "--out", required = true, paramLabel = "DIR", description = "A new or empty folder.")
    Path out;

    @Option(
            names = "--plan",
            paramLabel = "thesis|explore",
            description =
                    "Which loads are tried: explore (the default) varies them around where the broker begins to stall, and thesis takes those of Wurm's thesis.")
    @Nullable
    String plan;

    @Option(
            names = "--clients",
            split = ",",
            preprocessor = ThousandsCheck.class,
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

    @Option(
            names = "--scale",
            paramLabel = "SHARE",
            description = "With --plan thesis: the share of its 100 cases, such as 0.2.")
    @Nullable
    Double scale;

    @Option(
            names = "--require",
            paramLabel = "RULE",
            description =
                    "With --clients: what must hold in each case, such as 'p99<50ms' or lost=0. Repeat it for more.")
    List<String> required = new ArrayList<>();

    @Mixin
    ProfileOptions profile;

    @Mixin
    LiveOptions watching;

    @Mixin
    CommonOptions common;

    @Override
    public Integer call() {
        Plan chosen = plan();

        Profile asked = profile.orElse(Profile.DEFAULT);
        Objects.requireNonNullElse(clients, List.<Integer>of())
                .forEach(count -> ClientLimit.here().require(asked.check(count)));
        console.given()
                .refuse(
                        clients == null,
                        "on a plan, which overloads the broker on purpose. Give --clients",
                        "--require");
        List<Requirement> rules = Instrument.RECORDING.check(Requirement.parse(required), asked);
        BrokerEntry.Resolved target = broker.resolve(console);
        console.given()
                .refuseUnusedSpeed(
                        Objects.requireNonNullElse(broker.cap(), Cap.NONE).limits(),
                        target.spec().launched());
        Report report = watching.measure(
                target,
                broker.settings(target, asked, common.seed, console),
                console.destinations.folder(out),
                out,
                console,
                bench -> {
                    List<CaseJudge.Judged> cases = Recorder.record(bench, chosen, rules, out);
                    Report recorded = recorded();
                    return rules.isEmpty()
                            ? recorded
                            : judged(
                                    recorded,
                                    cases,
                                    Shortfall.ofBroker(asked, bench.settings().profile()));
                });
        Report noted = report.noting(console.notices());
        return console.deliver(rules.isEmpty() ? noted : StoredReport.saved(noted, out), common.json, out);
    }

    /** Its page has what 'report' makes of the recording. */
    private Report recorded() {
        RecordingView view = RecordingView.of(Recording.open(out));
        Report page = RecordingsReport.of(List.of(out)).report();
        return Report.of(view.answer(out), view)
                .ruled(List.of(new Ruling(view.broker().phrase(), "runs to its end", Ruling.Status.HOLDS, "", 0)))
                .with(Section.plain(view.text() + "\nSaved in " + out + "."))
                .with(Section.in(Section.Place.APPENDIX, page.sections()))
                .with(page.charts());
    }

    private static Report judged(Report recorded, List<CaseJudge.Judged> cases, Shortfall shortfall) {
        List<Finding> findings = cases.stream()
                .flatMap(each -> shortfall.limit(each.findings()).stream()
                        .map(finding -> Finding.of(
                                finding.requirement().text() + " with " + Units.counted(each.clients(), "client"),
                                finding.verdict(),
                                finding.detail())))
                .toList();
        Verdict verdict = Finding.verdictOn(findings).orElseThrow();
        ObjectNode json = ((ObjectNode) Documents.toTree(recorded.json())).put("verdict", verdict.toString());
        json.set("requirements", Documents.toTree(findings));
        String outcome =
                switch (verdict) {
                    case HOLDS -> "every requirement holds.";
                    case FAILS -> "a requirement fails.";
                    case UNDECIDED -> "a requirement is undecided.";
                };
        return Report.of(recorded.answer().but("By what was observed, " + outcome), json)
                .with(recorded.sections())
                .with(FindingsView.table("Requirements", findings))
                .with(recorded.charts())
                .ruled(FindingsView.rulings(recorded.rulings().get(0).subject(), findings, 0));
    }

    private Plan plan() {
        if ("thesis".equalsIgnoreCase(plan) && profile.think != null) {
            throw new InputException("The thesis plan has no think time. Leave out --think, or use --plan explore.");
        }
        if (scale == null) {
            return Plan.chosen(plan, clients, duration);
        }
        InputException.require(
                "thesis".equalsIgnoreCase(plan) && clients == null && duration == null,
                "--scale goes with --plan thesis, and takes the place of --duration.");
        return Plan.thesis(new CellSteps.Thesis(scale).scale());
    }
}
