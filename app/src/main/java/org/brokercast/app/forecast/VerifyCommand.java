package org.brokercast.app.forecast;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.live.LiveOptions;
import org.brokercast.app.option.BrokerOptions;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.app.option.ProfileOptions;
import org.brokercast.app.option.RequirementOptions;
import org.brokercast.app.option.ShareConverter;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.StoredReport;
import org.brokercast.app.view.DescriptionView;
import org.brokercast.app.view.FindingsView;
import org.brokercast.app.view.VerificationView;
import org.brokercast.bench.verify.Verification;
import org.brokercast.bench.verify.Verifier;
import org.brokercast.bench.verify.VerifyPlan;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.files.Description;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Method;
import org.brokercast.model.requirement.Remedy;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.stats.Precision;
import org.brokercast.smc.stats.Rigour;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "verify",
        description =
                "Tests on the real broker whether a requirement holds, or whether a forecast is right. It runs until the evidence is clear.",
        footer = {
            "  brokercast verify --broker mosquitto --cpu 5 --clients 50 --require 'p99<100ms'",
            "  brokercast verify --broker mosquitto --cpu 5 --clients 50 --within 50ms --probability 0.9",
            "  brokercast verify --broker mosquitto --clients 100 --within 20ms --model model.json"
        })
public final class VerifyCommand extends Subcommand {
    private static final Duration LEAST_BUDGET = Duration.ofMinutes(2);
    private static final Duration MOST_UNASKED_BUDGET = Duration.ofDays(1);

    @Mixin
    BrokerOptions broker;

    @Option(names = "--clients", required = true, paramLabel = "N", description = "The number of clients.")
    int clients;

    @Option(names = "--within", paramLabel = "TIME", description = "How long an operation may take.")
    @Nullable
    Duration within;

    @Option(
            names = "--probability",
            converter = ShareConverter.class,
            paramLabel = "P",
            description =
                    "A requirement: the least share of sessions in which no operation takes longer, such as 95%%.")
    @Nullable
    Double probability;

    @Option(
            names = "--model",
            paramLabel = "FILE",
            description =
                    "A cost model whose forecast is tested on both sides. Its cap, protocol and profile are the defaults.")
    @Nullable
    Path model;

    @Option(
            names = "--margin",
            paramLabel = "D",
            description =
                    "How far from the limit a broker must be to get a sure verdict. A larger value decides sooner (default: 0.25 for a forecast; for a requirement 0.05, or (1-P)/2 if that is less).")
    @Nullable
    Double margin;

    @Option(
            names = "--alpha",
            paramLabel = "A",
            description = "How often a good broker may fail by chance (default: 0.01).")
    double alpha = Defaults.ERROR_RATE;

    @Option(
            names = "--beta",
            paramLabel = "B",
            description = "How often a bad broker may pass by chance (default: 0.01).")
    double beta = Defaults.ERROR_RATE;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description =
                    "The longest that the test itself runs, after the warm-up (default: twice what a true claim usually needs).")
    @Nullable
    Duration budget;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Keep the recording of the test and a report in this new or empty folder.")
    @Nullable
    Path out;

    @Mixin
    RequirementOptions scope;

    @Option(names = "--none-lost", description = "Fail as well if a message is lost.")
    boolean noneLost;

    @Mixin
    ProfileOptions profile;

    @Mixin
    LiveOptions watching;

    @Mixin
    CommonOptions common;

    @Override
    public Integer call() {
        if (noneLost) {
            scope.add(Requirement.Amount.NONE_LOST);
        }
        List<Requirement> rules = scope.all(within, probability);
        InputException.require(
                (within != null && probability == null) == (model != null),
                "Give either --probability or --require, to test a requirement, or --model and --within, to test a forecast.");
        Profile.checkClients(clients);
        BrokerEntry.Resolved target = broker.resolve(console);
        Rigour rigour = new Rigour(margin, alpha, beta);
        if (model == null) {
            Profile asked = profile.orElse(Profile.DEFAULT, List.of(clients));
            return test(
                    target,
                    broker.settings(target, asked, common.seed, console),
                    VerifyPlan.of(asked.check(clients), Instrument.RECORDING.check(rules, asked), asked, rigour),
                    null,
                    null);
        }
        Requirement.Percentile rule = Requirement.percentiles(rules).get(0);
        Forecaster stored = Forecaster.read(model).about(rule.scope());
        Forecaster forecaster = ModelOptions.under(stored, broker.cap(), broker.kind);

        Profile asked = profile.orElse(forecaster.profile(), List.of(clients));
        Instrument.RECORDING.check(rules, asked);
        forecaster.warnings(List.of(asked.check(clients)), asked).forEach(console::warn);
        Forecast forecast = forecaster
                .forecast(clients, asked, List.of(rule.limitMs()), Precision.DEFAULT, common.seed, console)
                .forecasts()
                .get(0);
        return test(
                target,
                broker.matching(forecaster, target, asked, common.seed, console),
                List.of(VerifyPlan.ofForecast(forecast, rule.scope(), rules, asked, rigour)),
                forecast,
                forecaster.stored().origin().setup().broker());
    }

    private int test(
            BrokerEntry.Resolved target,
            Settings settings,
            List<VerifyPlan> plans,
            @Nullable Forecast forecast,
            @Nullable BrokerInfo recorded) {
        Profile asked = settings.profile();
        console.given().refuseUnusedSpeed(settings.cap().limits(), target.spec().launched());
        boolean sequential = plans.stream().anyMatch(plan -> plan.method() == Method.SEQUENTIAL);
        console.given().refuse(!sequential, "where the verdict goes by what was observed", "--alpha", "--beta");
        Duration usual = VerifyPlan.ampleTime(plans, asked);
        if (budget == null && usual.compareTo(MOST_UNASKED_BUDGET) > 0) {
            throw new InputException("This test would take about " + Units.clock(usual)
                    + ". Widen --margin, shorten --think, or give a --budget.");
        }
        Duration time = budget != null ? budget : sequential ? Collections.max(List.of(LEAST_BUDGET, usual)) : usual;
        Path folder = console.destinations.folderOrScratch(out, "verify");

        Report report;
        try {
            report = watching.measure(target, settings, folder, out, console, bench -> {
                BrokerInfo tested = bench.broker().info();
                if (recorded != null) {
                    recorded.mixedPaths(tested).ifPresent(console::warn);
                }
                Verification verification = Verifier.verify(
                        bench,
                        plans,
                        asked,
                        time,
                        folder,
                        soFar -> end(report(tested, soFar, forecast, null).ended(Report.Ending.INTERRUPTED)));
                return report(tested, verification, forecast, Description.of(Recording.open(folder)));
            });
        } catch (RuntimeException e) {
            if (out != null && Files.exists(out.resolve(Recording.OPERATIONS_FILE))) {
                console.note("What was measured is in " + out + ".");
            }
            throw e;
        }
        return end(report);
    }

    private int end(Report report) {
        return console.deliver(StoredReport.saved(report.noting(console.notices()), out), common.json, out);
    }

    private Report report(
            BrokerInfo tested, Verification verification, @Nullable Forecast forecast, @Nullable Description measured) {
        VerificationView view = VerificationView.of(verification, forecast);
        ObjectNode document = (ObjectNode) Documents.toTree(view);
        String more =
                "to try more clients, run: " + console.again("--clients " + (clients + clients / 2 + 1), "--clients");
        PlainAnswer answer = view.answer()
                .then(
                        switch (verification.verdict()) {
                            case HOLDS -> more;
                            case FAILS ->
                                view.tooGloomy()
                                        ? more
                                        : "to try fewer clients, run: "
                                                + console.again(
                                                        "--clients " + Math.max(1, 2 * clients / 3), "--clients");
                            case UNDECIDED ->
                                verification.remedy() != Remedy.MORE_TIME
                                        ? "change what is named above, and run the command again."
                                        : "to test for longer, run: "
                                                + console.again(
                                                        "--budget " + (1 + Math.round(verification.seconds() / 20))
                                                                + "m",
                                                        "--budget");
                        });
        if (measured != null) {
            document.set("operations", Documents.toTree(measured.operations()));
            answer = answer.but(new DescriptionView(measured)
                    .sentence(Objects.requireNonNullElse(verification.scope().operation(), Operation.PUBLISH)));
        }
        Report report = Report.of(answer, document)
                .ruled(FindingsView.rulings(tested.phrase(), verification.requirements(), verification.seconds()))
                .with(FindingsView.table("Requirements", verification.requirements()));
        return measured == null ? report : report.with(new DescriptionView(measured).latencies("Latency"));
    }
}
