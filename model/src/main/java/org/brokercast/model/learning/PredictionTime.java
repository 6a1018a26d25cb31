package org.brokercast.model.learning;

import java.time.Duration;
import java.util.List;
import org.brokercast.model.Countdown;
import org.brokercast.model.Units;

/** Measures how long a prediction takes. */
public final class PredictionTime {
    private static final Duration ROUND = Duration.ofMillis(40);
    private static final int ROUNDS = 10;

    private PredictionTime() {}

    /** On one thread, in the quickest of several rounds, since the first ones wait for the compiler. */
    public static double microsPerPrediction(Predictor predictor, List<Trail> trails) {
        double quickest = Double.POSITIVE_INFINITY;
        for (int round = 0; round < ROUNDS; round++) {
            Countdown clock = new Countdown(ROUND);
            long count = 0;
            do {
                for (Trail trail : trails) {
                    // Using the result keeps the compiler from dropping the call.
                    count += Double.isNaN(predictor.predict(trail)) ? 0 : 1;
                }
            } while (!clock.expired());
            quickest = Math.min(quickest, 1000 * Units.toMs(clock.spent()) / Math.max(1, count));
        }
        return quickest;
    }
}
