package org.brokercast.cep.pattern;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.math3.analysis.solvers.BisectionSolver;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;

/** The balance score: how far the shares of the arriving types are from their shares in a pattern. At 1 they are equal. */
public final class Balance {
    private static final double MOST = 1e9;

    private Balance() {}

    /** The product, over the pattern's types, of the larger share over the smaller. It is 0 where a type does not arrive. */
    public static double score(List<Integer> pattern, Map<Integer, Double> rates) {
        double total = total(rates);
        double score = 1;
        for (int type : Set.copyOf(pattern)) {
            double rate = rates.getOrDefault(type, 0.0);
            if (rate == 0) {
                return 0;
            }
            double ratio = rate / total * pattern.size() / Collections.frequency(pattern, type);
            score *= Math.max(ratio, 1 / ratio);
        }
        return score;
    }

    public static double total(Map<Integer, Double> rates) {
        double total = 0;
        for (double rate : rates.values()) {
            total += rate;
        }
        return total;
    }

    /** Rates with this sum and score. The first type takes the surplus; the others are equal for each of their places in the pattern. */
    public static Map<Integer, Double> rates(List<Integer> pattern, double total, double score) {
        if (!(score >= 1 && score <= MOST) || (score > 1 && Set.copyOf(pattern).size() == 1)) {
            throw new InputException("a balance score lies between 1 and " + Units.plain(MOST)
                    + ", and is 1 for a pattern of one type.");
        }
        double logScarcity = score == 1
                ? 0
                : new BisectionSolver(1e-12)
                        .solve(
                                100,
                                log -> score(pattern, scarce(pattern, 1, Math.exp(log))) - score,
                                -Math.log(MOST),
                                0);
        return scarce(pattern, total, Math.exp(logScarcity));
    }

    /** The other types get {@code part} of their balanced rates. */
    private static Map<Integer, Double> scarce(List<Integer> pattern, double total, double part) {
        Map<Integer, Double> rates = new TreeMap<>();
        pattern.stream()
                .filter(type -> !type.equals(pattern.get(0)))
                .forEach(type -> rates.merge(type, part * total / pattern.size(), Double::sum));
        rates.put(pattern.get(0), total - total(rates));
        return rates;
    }
}
