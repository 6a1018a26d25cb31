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

    /** For each item, what {@code fit} makes of the items of the other folds. */
    public static <T, M> List<M> without(List<T> items, long seed, Function<List<T>, M> fit) {
        List<Integer> folds = new ArrayList<>(
                IntStream.range(0, items.size()).map(i -> i % COUNT).boxed().toList());
        Collections.shuffle(folds, new Random(seed));
        Map<Integer, M> models = new HashMap<>();
        Function<Integer, M> fitOthers = fold -> fit.apply(IntStream.range(0, items.size())
                .filter(other -> !folds.get(other).equals(fold))
                .mapToObj(items::get)
                .toList());
        return folds.stream()
                .map(fold -> models.computeIfAbsent(fold, fitOthers))
                .toList();
    }
}
