package org.brokercast.cep.predict;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Cross-validation: each configuration is predicted once, by a model that never saw it. */
public final class Folds {
    public static final int COUNT = 5;

    private Folds() {}

    /** The predictions, in the order of the items. {@code fit} learns from some items, and returns how to predict another. */
    public static <T, P> List<P> predict(List<T> items, long seed, Function<List<T>, Function<T, P>> fit) {
        List<Integer> folds = new ArrayList<>(
                IntStream.range(0, items.size()).map(i -> i % COUNT).boxed().toList());
        Collections.shuffle(folds, new Random(seed));
        Map<Integer, Function<T, P>> models = new HashMap<>();
        return IntStream.range(0, items.size())
                .mapToObj(i -> models.computeIfAbsent(
                                folds.get(i),
                                fold -> fit.apply(IntStream.range(0, items.size())
                                        .filter(other -> !folds.get(other).equals(fold))
                                        .mapToObj(items::get)
                                        .toList()))
                        .apply(items.get(i)))
                .toList();
    }
}
