package org.brokercast.smc.sim;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;

/**
 * Makes a slow predictor of single operations quick enough to simulate with, by rounding each input to four significant bits (exact up to
 * 16, then to within 6 %) and remembering the answers.
 */
public final class CachedPredictor implements Predictor {
    private static final int EXACT_BITS = 4;
    private static final int BITS_PER_INPUT = 9;
    private static final int MOST_ENTRIES = 2_000_000;
    private static final List<Feature> INPUTS = Learning.DEFAULT.inputs();

    private final Predictor slow;
    private final Map<Long, Double> answers = new ConcurrentHashMap<>();

    public CachedPredictor(Predictor slow) {
        this.slow = slow;
    }

    @Override
    public double predict(Trail trail) {
        Features features = trail.features();
        long key = trail.operation().ordinal();
        for (Feature input : INPUTS) {
            long value = features.get(input);
            int dropped = droppedBits(value);
            key = key << BITS_PER_INPUT | (long) dropped << EXACT_BITS | value >> dropped;
        }
        // An odd multiplier keeps keys apart, and spreads them over the hash table.
        Long spread = key * 0x9E3779B97F4A7C15L;
        Double known = answers.get(spread);
        if (known != null) {
            return known;
        }
        Features rounded = new Features();
        for (Feature input : INPUTS) {
            int dropped = droppedBits(features.get(input));
            rounded.set(input, (features.get(input) >> dropped << dropped) + (1L << dropped) / 2);
        }
        double prediction = slow.predict(Trail.of(trail.operation(), rounded));
        if (answers.size() < MOST_ENTRIES) {
            answers.put(spread, prediction);
        }
        return prediction;
    }

    private static int droppedBits(long value) {
        return Math.max(0, Long.SIZE - Long.numberOfLeadingZeros(value) - EXACT_BITS);
    }
}
