package org.brokercast.engine.even;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the {@link Slicer} is to do from now on.
 *
 * @param share of a core; from 1 on, the program runs freely
 * @param core on which the slicer is the program's rival, or {@link #BY_SIGNALS}
 */
record Order(double share, int core, List<Long> pids) {
    static final int BY_SIGNALS = -1;
    static final Order REST = new Order(1, BY_SIGNALS, List.of());

    /** How it has gone since the last order. */
    enum Answer {
        HELD,
        /** Other programs took much of the core. */
        CROWDED,
        /** The program ran far ahead of its share. */
        ESCAPED
    }

    static Order parse(String line) {
        String[] words = line.split(" ", -1);
        return new Order(
                Double.parseDouble(words[0]),
                Integer.parseInt(words[1]),
                Stream.of(words).skip(2).map(Long::valueOf).toList());
    }

    String line() {
        return Stream.concat(Stream.of(share, core), pids.stream())
                .map(String::valueOf)
                .collect(Collectors.joining(" ", "", "\n"));
    }

    boolean slows() {
        return share < 1;
    }

    boolean samePlace(Order other) {
        return core == other.core && pids.equals(other.pids);
    }
}
