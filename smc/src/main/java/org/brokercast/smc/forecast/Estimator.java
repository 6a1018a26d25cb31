package org.brokercast.smc.forecast;

import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.session.Feature;
import org.brokercast.smc.family.ModelFamily;

/** Predicts single operations from a stored cost model of any kind. Thread-safe. */
public final class Estimator {
    private static final List<Integer> PERCENTILES = List.of(5, 25, 50, 75, 95, 99);

    private final StoredModel stored;
    private final ModelFamily.OperationCosts costs;

    /**
     * An operation's predicted cost, and how real ones scatter around it.
     *
     * @param outside the inputs that lie outside what the model was trained on
     */
    public record Estimate(double prediction, Map<String, Double> quantiles, List<Feature> outside) {}

    private Estimator(StoredModel stored, ModelFamily.OperationCosts costs) {
        this.stored = stored;
        this.costs = costs;
    }

    /** The seed matters for {@code queue}, which simulates its recording first. */
    public static Estimator read(Path file, long seed) {
        StoredModel stored = StoredModel.read(file);
        return new Estimator(stored, ModelFamily.of(stored.kind()).operationCosts(stored, file.toString(), seed));
    }

    public StoredModel stored() {
        return stored;
    }

    /** The plain predictions, which a regression may put below 0. */
    public Predictor predictor() {
        return costs.mean();
    }

    public Estimate estimate(Trail trail) {
        double prediction = costs.mean().predict(trail);
        Map<String, Double> scatter = new LinkedHashMap<>();
        PERCENTILES.forEach(p -> scatter.put("p" + p, costs.quantiles().at(trail, prediction, p / 100.0)));
        List<Feature> outside = stored.origin().ranges().entrySet().stream()
                .filter(range -> Stream.iterate(trail, Objects::nonNull, Trail::before)
                        .anyMatch(each -> !range.getValue()
                                .contains((double) each.features().get(range.getKey()))))
                .map(Map.Entry::getKey)
                .toList();
        return new Estimate(Math.max(0, prediction), scatter, outside);
    }
}
