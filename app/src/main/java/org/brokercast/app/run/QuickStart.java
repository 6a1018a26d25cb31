package org.brokercast.app.run;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.brokercast.app.campaign.CampaignText;
import org.brokercast.app.campaign.CellSteps;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.campaign.running.QuickSearch;
import org.brokercast.app.console.Console;
import org.brokercast.app.option.BrokerOptions;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.Section;
import org.brokercast.app.view.ForecastView;
import org.brokercast.app.view.RecordingView;
import org.brokercast.app.view.TrainingView;
import org.brokercast.app.view.VerificationView;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.cap.Enclosure;
import org.brokercast.model.Defaults;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.smc.forecast.Capacity;
import org.jspecify.annotations.Nullable;

/** The campaign of {@code run} without a file: one cell, which fits into a few minutes. */
final class QuickStart {
    private static final String BROKER = "embedded";
    private static final Cap CAP = new Cap(20);
    private static final Think THINK = new Think(0, 100);

    /** An uncapped broker would need thousands of clients at the usual think time, and they take long to simulate. */
    private static final Think THINK_WITHOUT_CAP = new Think(0, 20);

    // Each stage's share of the budget.
    private static final double WARM_UP = 0.22;
    private static final double RECORD = 0.28;
    private static final double TRAIN = 0.12;
    private static final double FORECAST = 0.03;
    private static final double VERIFY = 0.07;
    private static final double CONFIRM = 0.24;

    private static final double WITHIN_MS = 50;

    private QuickStart() {}

    /** The quick start prints its one cell in full, where a campaign prints a summary. */
    record View(
            RecordingView recording,
            TrainingView training,
            @JsonUnwrapped ForecastView forecast,
            @Nullable VerificationView verification,
            @Nullable Capacity capacity,
            Findings.@Nullable Confirmed confirmed,
            List<String> notRun) {
        static View of(Findings findings, Shortfall shortfall) {
            Findings.Test test = findings.tested();
            return new View(
                    findings.recording(),
                    Objects.requireNonNull(findings.training()),
                    Objects.requireNonNull(findings.forecast()),
                    test == null ? null : test.view(),
                    findings.capacity(),
                    findings.confirmed(),
                    shortfall.reasons());
        }

        /** The campaign's report with this as its JSON and, if they are wanted, with the figures of every step. */
        Report in(Report campaign, boolean verbose) {
            String steps = String.join(
                    "\n",
                    recording.text(),
                    training.text(),
                    forecast.text(),
                    verification == null ? "" : verification.text());
            return Report.of(campaign.answer(), this)
                    .ruled(campaign.rulings())
                    .with(Section.plain(verbose ? steps : ""))
                    .with(campaign.sections())
                    .with(campaign.charts());
        }
    }

    /** Without a percentile that it can forecast, it asks for 95 % of the sessions within 50 ms as well. */
    static QuickSearch search(List<Requirement> rules, Profile profile, @Nullable Duration budget) {
        List<Requirement> all = new ArrayList<>(Instrument.RECORDING.check(rules, profile));
        if (Instrument.simulated(all).isEmpty()) {
            all.add(0, Requirement.Percentile.of(Scope.SESSIONS, Defaults.PROBABILITY, WITHIN_MS));
        }
        return new QuickSearch(
                all, Units.ofMs(CONFIRM * Units.toMs(Objects.requireNonNullElse(budget, Defaults.QUICK_START_BUDGET))));
    }

    static CampaignText campaign(BrokerOptions options, @Nullable Duration budget, Console console) {
        BrokerSpec spec = options.resolveOr(BROKER, console).spec();
        boolean caps = spec.cappable() || spec.evenlyCappable() || (options.kind != null && spec.launched());
        Cap cap = options.cap() != null ? options.cap() : caps ? CAP : Cap.NONE;
        if (options.cap() == null && spec.launched() && !cap.limits()) {
            console.warn("The broker runs uncapped. " + Enclosure.remedy());
        }
        Profile profile = Profile.DEFAULT.withThink(spec.launched() && !cap.limits() ? THINK_WITHOUT_CAP : THINK);
        double ms = Units.toMs(Objects.requireNonNullElse(budget, Defaults.QUICK_START_BUDGET));
        return new CampaignText(
                List.of(BrokerEntry.of(BROKER)),
                List.of(cap),
                1,
                null,
                new CampaignText.ProfileSource(profile),
                null,
                null,
                null,
                Units.ofMs(WARM_UP * ms),
                null,
                new CellSteps.Recorded(null, null, Units.ofMs(RECORD * ms)),
                CellSteps.Train.of(null, Units.ofMs(TRAIN * ms)),
                CellSteps.Forecasts.of(null, null, Units.ofMs(FORECAST * ms), Units.ofMs(VERIFY * ms)),
                null,
                null,
                null,
                null);
    }
}
