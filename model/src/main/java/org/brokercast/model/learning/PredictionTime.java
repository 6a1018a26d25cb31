package org.brokercast.model.learning;

import java.time.Duration;
import java.util.List;
import java.util.function.IntToDoubleFunction;
import org.brokercast.model.Countdown;
import org.brokercast.model.Units;

/** Measures how long a prediction takes. */
public final class PredictionTime {
    private static final Duration USUAL_ROUND = Duration.ofMillis(40);
    private static final int ROUNDS = 10;

    private PredictionTime() {}

    public static double microsPerPrediction(Predictor predictor, List<Trail> trails) {
        return micros(i -> predictor.predict(trails.get(i)), trails.size(), USUAL_ROUND);
    }

    /** For one of so many questions. On one thread, in the quickest of several rounds, since the first ones wait for the compiler. */
    public static double micros(IntToDoubleFunction prediction, int questions, Duration eachRound) {
        double quickest = Double.POSITIVE_INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            Countdown clock = new Countdown(eachRound);
            long count = 0;
            do {
                for (int i = 0; i < questions; i++) {
                    // Using the result keeps the compiler from dropping the call.
                    count += Double.isNaN(prediction.applyAsDouble(i)) ? 0 : 1;
                }
            } while (!clock.expired());
            quickest = Math.min(quickest, 1000 * Units.toMs(clock.spent()) / Math.max(1, count));
        }
        return quickest;
    }
}
