package org.brokercast.engine.broker.container;

import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * How a known image starts its broker. A pod can neither set a limit of open files nor mount a Secret for writing, so there
 * a shell sees to both before it runs the image's command.
 *
 * @param command the image's own; empty where we do not know it, or a JVM raises its limit by itself
 * @param rewritten the files of ours that the image writes to
 */
public record ImageStart(List<String> command, List<String> rewritten) {
    public static final ImageStart UNKNOWN = new ImageStart(List.of(), List.of());

    /** Enough for a million clients. An engine's own limit can be a billion, by which Erlang would size its tables. */
    static final long OPEN_FILES = 1 << 20;

    /** A line of shell that allows as many open files as it can, up to that number. */
    public static final String RAISE_OPEN_FILES =
            "ulimit -Sn " + OPEN_FILES + " 2>/dev/null || ulimit -Sn \"$(ulimit -Hn)\"\n";

    private static final String BESIDE = ".given";

    /** What replaces the image's command in a pod; empty where that stays. */
    public List<String> inPod() {
        String copying = rewritten.stream()
                .map(path -> "cat '" + path + BESIDE + "' >'" + path + "' || exit\n")
                .collect(Collectors.joining());
        return command.isEmpty()
                ? List.of()
                : Stream.concat(
                                Stream.of("sh", "-c", RAISE_OPEN_FILES + copying + "exec \"$@\"", "sh"),
                                command.stream())
                        .toList();
    }

    /** Some files by the paths at which a pod mounts them. */
    public Map<String, String> mounted(Map<String, String> files) {
        Map<String, String> mounted = new TreeMap<>();
        files.forEach((path, text) -> mounted.put(rewritten.contains(path) ? path + BESIDE : path, text));
        return mounted;
    }
}
