package org.brokercast.model.capture;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.model.workload.StreamSpec;

/** Hands out names that a profile takes, each of them once. */
final class Names {
    private static final int LONGEST = 34;

    private final Set<String> taken = new HashSet<>(StreamSpec.WORDS_OF_RULES);

    /** The first of some wishes that is free, or else the last of them with a letter. */
    String take(String... wishes) {
        UnaryOperator<String> tidy = wish -> StringUtils.defaultIfEmpty(
                Words.lower(wish)
                        .replaceAll("[^\\p{L}\\p{M}\\p{N}_]+|[^\\x{0}-\\x{FFFF}]", "-")
                        .replaceAll("^\\P{L}+|-+$", ""),
                "messages");
        List<String> names = Stream.of(wishes)
                .map(tidy)
                .map(name -> StringUtils.left(name, LONGEST))
                .toList();
        String name = Stream.concat(
                        names.stream(),
                        IntStream.range(1, 1000).mapToObj(i -> names.get(names.size() - 1) + "-" + Words.letters(i)))
                .filter(wish -> !taken.contains(wish))
                .findFirst()
                .orElseThrow();
        taken.add(name);
        return name;
    }
}
