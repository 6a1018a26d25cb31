package org.brokercast.app.forecast;

import java.time.Duration;
import java.util.List;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.app.option.PrecisionOptions;
import org.brokercast.app.option.ProfileOptions;
import org.brokercast.app.option.RequirementOptions;
import org.brokercast.app.option.ThousandsCheck;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import org.brokercast.app.view.ForecastView;
import org.brokercast.app.view.PeakView;
import org.brokercast.model.Budget;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.CapKind;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.Questions;
import org.brokercast.smc.stats.Precision;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "forecast",
        description =
                "Forecasts from a cost model, without a broker, what share of the sessions stays within a time limit.",
        footer = "  brokercast forecast model.json --clients 50,100 --within 30ms,50ms")
public final class ForecastCommand extends Subcommand {
    @Mixin
    ModelOptions model;

    @Option(
            names = "--cpu",
            paramLabel = "PERCENT",
            description = "Answer for this cap, or none, instead of the recorded one.")
    @Nullable
    Cap cap;

    @Option(
            names = "--cap",
            paramLabel = "quota|even",
            description = "The kind of cap, which must be the recorded one (default: that).")
    @Nullable
    CapKind kind;

    @Option(
            names = "--clients",
            required = true,
            split = ",",
            preprocessor = ThousandsCheck.class,
            paramLabel = "N",
            description = "Numbers of clients.")
    List<Integer> clients;

    @Option(
            names = "--within",
            split = ",",
            paramLabel = "TIME",
            description = "How long an operation may take. Give several to compare them.")
    List<Duration> within = List.of();

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description = "When to stop with the best answer so far (default: none).")
    @Nullable
    Duration budget;

    @Option(
            names = "--tls",
            description = "Answer for clients that connect with TLS. It takes a model that 'size' made.")
    boolean tls;

    @Mixin
    ProfileOptions profile;

    @Mixin
    PrecisionOptions precision;

    @Mixin
    CommonOptions common;

    @Override
    public Integer call() {

        List<Requirement> rules = model.scope.all(within.isEmpty() ? null : within.get(0), null);
        Budget time = console.budget(budget);
        Forecaster forecaster = model.forecaster(cap, kind, tls).within(time);
        clients.forEach(forecaster::checkClients);
        profile.requireKnownTo(forecaster);
        Profile asked = forecaster.check(profile.simulatedOrElse(forecaster.profile(), clients));
        Requirement.Percentile rule = RequirementOptions.only(rules, asked);
        PeakView peak = new PeakView(asked);
        ForecastView view = ForecastView.of(
                forecaster.about(rule.scope()),
                new Questions(
                        clients,
                        within.isEmpty()
                                ? List.of(rule.limitMs())
                                : within.stream().map(Units::toMs).toList()),
                asked,
                precision.orElse(Precision.DEFAULT),
                common.seed,
                console);
        if (view.forecasts().isEmpty()) {
            return console.noAnswer(time);
        }
        Report report = Report.of(
                        peak.in(view.answer(within.isEmpty() ? Double.valueOf(rule.share()) : null)), peak.tree(view))
                .with(Section.plain(view.text() + "\n" + view.percentilesText()))
                .then("to find the most clients that it serves, run: brokercast capacity "
                        + PlainAnswer.word(model.file)
                        + (profile.name == null ? "" : " --profile " + PlainAnswer.word(profile.name))
                        + (within.isEmpty()
                                ? " --require " + PlainAnswer.word(rule.text())
                                : " --within " + Units.plain(rule.limitMs()) + "ms"));
        return console.deliver(report.within(time), common.json);
    }
}
