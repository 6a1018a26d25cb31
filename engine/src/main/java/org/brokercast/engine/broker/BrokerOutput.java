package org.brokercast.engine.broker;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/** The files in which a broker that we started leaves its output and its exit status. */
public record BrokerOutput(Path log) {
    private static final int QUOTED_CHARACTERS = 200;
    private static final int VERSION_WITHIN_LINES = 500;

    public static BrokerOutput in(Path folder) {
        return new BrokerOutput(folder.resolve("broker.log"));
    }

    /** Adds to the log. A full disk shows where the recording is written, so it need not be reported from here. */
    public void append(byte @Nullable [] bytes) {
        try {
            Files.write(
                    log,
                    Objects.requireNonNullElse(bytes, new byte[0]),
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            return;
        }
    }

    /** The first group of the pattern, in the first lines. */
    public Optional<String> version(Pattern pattern) {
        return fromLines(lines -> lines.limit(VERSION_WITHIN_LINES)
                .map(pattern::matcher)
                .filter(Matcher::find)
                .map(matcher -> matcher.group(1))
                .findFirst());
    }

    public boolean mentions(String text) {
        return mentions(text, 1);
    }

    /** In at least so many lines. */
    public boolean mentions(String text, int times) {
        return fromLines(lines -> lines.filter(line -> line.contains(text))
                        .skip(times - 1L)
                        .findAny())
                .isPresent();
    }

    /** Says how a broker ended, with its last words and where to find the rest. */
    public String obituary(String name, int status, boolean outOfMemory) {
        String how = outOfMemory ? "was killed for running out of memory" : "ended with exit status " + status;
        String last = fromLines(lines -> lines.filter(line -> !line.isBlank()).reduce((earlier, later) -> later))
                .map(line -> line.replaceAll("\\p{Cntrl}", " ").strip())
                .map(line -> " Its last line was: " + line.substring(0, Math.min(line.length(), QUOTED_CHARACTERS)))
                .orElse("");
        return name + " " + how + ". Its output is in " + log + "." + last;
    }

    /** Writes {@code broker-exit.json}. */
    public void saveExit(int status, boolean stoppedByUs, boolean outOfMemory) {
        Documents.write(
                log.resolveSibling("broker-exit.json"),
                new TreeMap<>(
                        Map.of("exitStatus", status, "stoppedByBrokercast", stoppedByUs, "outOfMemory", outOfMemory)));
    }

    private Optional<String> fromLines(Function<Stream<String>, Optional<String>> pick) {
        try (Stream<String> lines = Files.lines(log, StandardCharsets.ISO_8859_1)) {
            return pick.apply(lines);
        } catch (IOException | UncheckedIOException e) {
            return Optional.empty();
        }
    }
}
