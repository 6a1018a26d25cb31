package org.brokercast.app.load;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Finds what a broker that we started has itself said about losing messages, which is evidence of a cause. */
public final class BrokerOnLoss {
    private static final Pattern DROPPING = Pattern.compile("(?i)dropp(ed|ing)|queue.{0,20}full|slow consumer");
    private static final int MOST_CHARACTERS = 300;

    private BrokerOnLoss() {}

    /** The first such line in the log of a run's folder. */
    public static Optional<String> in(Path folder) {
        try (Stream<String> lines = Files.lines(folder.resolve("broker.log"), StandardCharsets.ISO_8859_1)) {
            return lines.filter(DROPPING.asPredicate())
                    .findFirst()
                    .map(line -> StringUtils.abbreviate(
                            line.replaceAll("\\P{Print}", "").strip(), MOST_CHARACTERS));
        } catch (IOException noLog) {
            return Optional.empty();
        }
    }
}
