package org.brokercast.app.campaign.running;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.CellSteps;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.view.ForecastView;
import org.brokercast.bench.verify.VerifyPlan;
import org.brokercast.model.Budget;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Capacity;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.Questions;
import org.brokercast.smc.stats.Precision;
import org.brokercast.smc.train.Training;

/** The cost model that a cell has learned from its recording, with its forecasts. */
record CellModel(
        Training.Choice choice,
        Forecaster forecaster,
        Questions questions,
        Precision precision,
        ForecastView forecasts,
        long seed) {
    /** The forecast that is tested is the one nearest to this probability, where it can be wrong on both sides. */
    private static final double TESTED_PROBABILITY = 0.7;

    /** Stores the model in a cell's folder. So many {@code models} are learned at the same time. */
    static CellModel learn(Recording recording, Timetable timetable, int models, Path folder, Progress progress) {
        Campaign campaign = timetable.lineup().campaign();
        long seed = recording.setup().seed();
        Training training = new Training(recording, Learning.DEFAULT, seed, progress);
        Budget time = Budget.of(timetable.training(models));
        Training.Choice choice = training.choose(campaign.train().model(), time);
        if (time.cutShort()) {
            progress.warn("The budget ended the training early. Raise it for a better fit.");
        }
        Documents.write(folder.resolve(ResultFolder.MODEL), choice.chosen().model());
        Forecaster forecaster = Forecaster.of(choice.chosen().model());
        Questions questions = questions(recording, campaign.forecast());
        Precision precision = questions.affordable(forecaster.profile(), timetable.forecasting());
        return new CellModel(
                choice,
                forecaster,
                questions,
                precision,
                ForecastView.of(forecaster, questions, forecaster.profile(), precision, seed, progress),
                seed);
    }

    private static Questions questions(Recording recording, CellSteps.Forecasts asked) {
        Questions own = Questions.from(recording);
        return new Questions(
                asked.clients().isEmpty() ? own.clients() : asked.clients(),
                asked.within().isEmpty()
                        ? own.thresholdsMs()
                        : asked.within().stream().map(Units::toMs).distinct().toList());
    }

    /** Nothing where there was time for no forecast. */
    Optional<Capacity> capacity(List<Requirement> rules, Duration time, Progress progress) {
        List<Requirement.Percentile> simulated = Instrument.simulated(rules);
        return Capacity.search(
                forecaster.within(Budget.of(time)),
                forecaster.profile(),
                simulated,
                Capacity.precisionFor(simulated),
                seed,
                progress);
    }

    /** What it expects of a test, if it can tell. */
    Optional<Forecast> expect(VerifyPlan plan, Progress progress) {
        Profile profile = forecaster.profile();
        return Instrument.simulated(plan.requirements()).stream().findFirst().map(rule -> {
            forecaster.warnings(List.of(plan.clients()), profile).forEach(progress::warn);
            return forecaster
                    .about(rule.scope())
                    .forecast(plan.clients(), profile, List.of(rule.limitMs()), precision, seed, progress)
                    .forecasts()
                    .get(0);
        });
    }

    Forecast worthTesting() {
        return Collections.min(
                forecasts.forecasts(), Comparator.comparingDouble(f -> Math.abs(f.probability() - TESTED_PROBABILITY)));
    }
}
