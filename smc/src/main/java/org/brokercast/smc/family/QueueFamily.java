package org.brokercast.smc.family;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.brokercast.model.Budget;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.document.Documents;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Setup;
import org.brokercast.smc.queue.Drift;
import org.brokercast.smc.queue.QueueFit;
import org.brokercast.smc.queue.QueueModel;
import org.brokercast.smc.sim.CostModel;
import org.brokercast.smc.sim.SimulatedLatencies;
import org.brokercast.smc.sim.Simulator;

/** The broker as a queue of jobs, fitted to whole cases by simulating them. */
final class QueueFamily implements ModelFamily {
    // The most that each stage may take of the time that is left when it begins.
    private static final double FIRST_FIT_SHARE = 0.5;
    private static final double REFINEMENT_SHARE = 0.7;

    @Override
    public Fit fit(TrainingData data, Budget time, Progress progress) {
        if (!data.learning().simulable()
                || data.learning().logTarget()
                || data.recording().logs() != null) {
            throw new InputException("queue learns latencies from a folder that 'record' wrote, without "
                    + Setting.AS_THESIS + ", " + Setting.TARGET + " and " + Setting.LOG_TARGET + ". Choose another "
                    + Setting.MODEL + ".");
        }
        if (data.cases().isEmpty()) {
            throw new InputException(data.recording().folder()
                    + " has no case that ran to its end, which queue needs. Record again, or use "
                    + Setting.MODEL.at("linear") + ".");
        }
        List<Observation> training =
                data.cases().stream().filter(seen -> !data.heldOut(seen.of())).toList();
        Setup setup = data.recording().setup();
        CostModel none = context -> (ticket, client, operation, features, nowMs) -> {};
        Simulator template =
                new Simulator(none, setup.deadlineMs(), data.split().refusalShare(), setup.topicStemBytes());
        List<Observation> cases = training.isEmpty() ? data.cases() : training;
        QueueFit fit =
                new QueueFit(template, setup.broker(), cases, data.seed(), time.share(FIRST_FIT_SHARE), progress);
        return new Fitted(fit, template, data, time);
    }

    @Override
    public CostModel costModel(StoredModel stored, String place) {
        return Documents.fromTree(stored.parameters(), QueueModel.class, place);
    }

    @Override
    public OperationCosts operationCosts(StoredModel stored, String place, long seed) {
        var simulated =
                new SimulatedLatencies(simulator(stored, place), stored.origin().cases(), seed);
        return new OperationCosts(simulated, (trail, mean, share) -> simulated.quantileMs(trail, share));
    }

    private record Fitted(QueueFit fit, Simulator template, TrainingData data, Budget time) implements Fit {
        @Override
        public Predictions predictHeldOut() {
            List<Case> scored = data.usableCases()
                    .filter(c -> data.split().heldOutCases().isEmpty() || data.heldOut(c))
                    .toList();
            Predictor simulated =
                    new SimulatedLatencies(template.with(fit.model()), scored, data.seed(), time.share(SCORING_SHARE));
            return Predictions.of(data.split().heldOut(), simulated, time.share(SCORING_SHARE));
        }

        @Override
        public QueueModel parametersToScore() {
            return fit.model();
        }

        @Override
        public QueueModel finish(Predictions heldOut) {
            fit.refine(data.cases(), time.share(REFINEMENT_SHARE));
            return fit.model();
        }

        @Override
        public Map<Integer, QueueModel> parametersWithout() {
            return fit.modelsWithout();
        }

        @Override
        public boolean stoppedEarly() {
            return time.cutShort();
        }

        @Override
        public boolean onlyAGuess() {
            return !fit.fitted();
        }

        @Override
        public Optional<Drift> drift() {
            return Optional.of(fit.drift());
        }
    }
}
