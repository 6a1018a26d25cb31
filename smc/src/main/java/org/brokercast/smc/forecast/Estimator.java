package org.brokercast.smc.forecast;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.model.Documents;
import org.brokercast.model.cost.Kind;
import org.brokercast.model.cost.Predictor;
import org.brokercast.model.cost.Regression;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.cost.Trail;
import org.brokercast.model.session.Feature;
import org.brokercast.smc.sim.SimulatedLatencies;

/** Predicts single operations from a stored cost model of any kind. Thread-safe. */
public final class Estimator {
    private static final List<Integer> PERCENTILES = List.of(5, 25, 50, 75, 95, 99);

    private final StoredModel stored;
    private final Predictor predictor;
    private final Quantiles quantiles;

    private interface Quantiles {
        double at(Trail trail, double prediction, double share);
    }

    /**
     * An operation's predicted cost, and how real ones scatter around it.
     *
     * @param outside the inputs that lie outside what the model was trained on
     */
    public record Estimate(double prediction, Map<String, Double> quantiles, List<Feature> outside) {}

    private Estimator(StoredModel stored, Predictor predictor, Quantiles quantiles) {
        this.stored = stored;
        this.predictor = predictor;
        this.quantiles = quantiles;
    }

    /** The seed matters for {@code queue}, which simulates its recording first. */
    public static Estimator read(Path file, long seed) {
        StoredModel stored = StoredModel.read(file);
        if (stored.kind() == Kind.QUEUE) {
            SimulatedLatencies simulated = new SimulatedLatencies(
                    Forecaster.of(stored, file.toString()).simulator(),
                    stored.origin().cases(),
                    seed);
            return new Estimator(stored, simulated, (trail, prediction, share) -> simulated.quantileMs(trail, share));
        }
        Regression regression = Documents.fromTree(stored.parameters(), Regression.class, file.toString());
        return new Estimator(
                stored,
                regression.predictor(stored.learning()),
                (trail, prediction, share) -> regression.residuals().pickMs(trail.operation(), prediction, share));
    }

    public StoredModel stored() {
        return stored;
    }

    /** The plain predictions, which a regression may put below 0. */
    public Predictor predictor() {
        return predictor;
    }

    public Estimate estimate(Trail trail) {
        double prediction = predictor.predict(trail);
        Map<String, Double> scatter = new LinkedHashMap<>();
        PERCENTILES.forEach(p -> scatter.put("p" + p, quantiles.at(trail, prediction, p / 100.0)));
        List<Feature> outside = stored.origin().ranges().entrySet().stream()
                .filter(range -> Stream.iterate(trail, Objects::nonNull, Trail::before)
                        .anyMatch(each -> !range.getValue()
                                .contains((double) each.features().get(range.getKey()))))
                .map(Map.Entry::getKey)
                .toList();
        return new Estimate(Math.max(0, prediction), scatter, outside);
    }
}
