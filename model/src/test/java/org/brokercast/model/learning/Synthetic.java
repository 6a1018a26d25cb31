package org.brokercast.model.learning;

import java.util.SplittableRandom;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;

/** Datasets of one client, whose latencies follow a known rule. */
public final class Synthetic {
    private Synthetic() {}

    public static Dataset of(int rows, long seed, Predictor truth) {
        SplittableRandom random = new SplittableRandom(seed);
        Dataset.Builder dataset = new Dataset.Builder(Learning.DEFAULT.inputs());
        Trail trail = null;
        for (int i = 0; i < rows; i++) {
            Operation operation = Operation.ALL.get(random.nextInt(Operation.ALL.size()));
            Features features = new Features();
            features.set(Feature.ACTIVE_REQUESTS, random.nextInt(40));
            features.set(Feature.TOTAL_SUBSCRIPTIONS, random.nextInt(300));
            features.set(Feature.SUBSCRIBERS, operation == Operation.PUBLISH ? random.nextInt(6) : 0);
            trail = new Trail(operation, features, trail).last(Learning.DEFAULT.steps());
            dataset.add(operation, features, truth.predict(trail), 0, i);
        }
        return dataset.build();
    }
}
