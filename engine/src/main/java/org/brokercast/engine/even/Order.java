package org.brokercast.engine.even;

import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What the {@link SlicerMain} is to do from now on.
 *
 * @param share of a core; from 1 on, the program runs freely
 */
record Order(double share, long periodNanos, List<Long> pids) {
    static final Order REST = new Order(1, 0, List.of());

    /** How it has gone so far. */
    enum Answer {
        HELD,
        /** The program ran far ahead of its share, or the slicer has ended. */
        ESCAPED
    }

    Order {
        // A signal to such a number would go to whole groups of processes.
        if (pids.stream().anyMatch(pid -> pid <= 0 || pid > Integer.MAX_VALUE)) {
            throw new IllegalArgumentException("No ids of processes: " + pids);
        }
    }

    static Order parse(String line) {
        String[] words = line.split(" ", -1);
        return new Order(
                Double.parseDouble(words[0]),
                Long.parseLong(words[1]),
                Stream.of(words).skip(2).map(Long::valueOf).toList());
    }

    String line() {
        return Stream.concat(Stream.of(share, periodNanos), pids.stream())
                .map(String::valueOf)
                .collect(Collectors.joining(" ", "", "\n"));
    }

    boolean slows() {
        return share < 1;
    }
}
