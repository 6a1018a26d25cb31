package org.brokercast.app.campaign.results;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Verdict;
import org.jspecify.annotations.Nullable;

/**
 * What another command found of one of a campaign's brokers.
 *
 * @param cap that of a load; none for a size or a check
 * @param verdict absent for a size, and for a load of which nothing was required
 * @param cores that a size found the fleet to need; absent for the others, and where no limit is enough
 * @param answer in that command's own words
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Joined(
        Kind kind,
        String broker,
        Cap cap,
        @Nullable Verdict verdict,
        @Nullable Double cores,
        String answer) {
    public static final String CHECK_FILE = "check.json";

    /** The command. */
    public enum Kind {
        @JsonProperty("load")
        LOAD,
        @JsonProperty("size")
        SIZE,
        @JsonProperty("check")
        CHECK
    }

    public Joined {
        Stream.of(kind, broker, cap, answer).forEach(Objects::requireNonNull);
    }

    /**
     * One for each broker in the folder of a check.
     *
     * @param named gives a broker's name in the campaign, from the words in which the check tells of it
     */
    public static List<Joined> ofChecks(Path folder, UnaryOperator<String> named) {
        Path file = folder.resolve(CHECK_FILE);
        JsonNode whole = Documents.fromJson(Documents.readText(file, 64 << 20), JsonNode.class, file.toString());
        return (whole.has("brokers") ? whole.get("brokers").valueStream() : Stream.of(whole))
                .map(check -> {
                    InputException.require(
                            check.hasNonNull("verdict") && check.has("rules"),
                            file + " is damaged. Run 'check' again.");
                    return new Joined(
                            Kind.CHECK,
                            named.apply(check.path("broker").asText()),
                            Cap.NONE,
                            Documents.fromTree(check.get("verdict"), Verdict.class, file.toString()),
                            null,
                            kept(check.get("rules")));
                })
                .toList();
    }

    private static String kept(JsonNode rules) {
        Function<String, List<String>> having = status -> rules.propertyStream()
                .filter(rule -> rule.getValue().asText().equals(status))
                .map(Map.Entry::getKey)
                .toList();
        List<String> broken = having.apply("fails");
        return "It keeps " + Units.counted(having.apply("holds").size(), "rule")
                + (broken.isEmpty()
                        ? ", and broke none that was tested."
                        : ", and breaks " + broken.size() + ": " + String.join(", ", broken) + ".");
    }

    /** Why this shows that its broker cannot carry the fleet under a cap, if it does. What fails with more CPU time fails with less. */
    Optional<String> objectionUnder(Cap other) {
        if (kind == Kind.LOAD
                && verdict == Verdict.FAILS
                && other.quotaMs() / other.periodMs() <= cap.quotaMs() / cap.periodMs()) {
            return Optional.of(broker + " failed the requirements of a load "
                    + (cap.limits() ? cap.phrase() : "without a cap") + ".");
        }
        if (kind == Kind.SIZE && (cores == null || (other.limits() && 100 * cores > other.percent()))) {
            return Optional.of(broker + " cannot carry the fleet that was sized"
                    + (cores == null ? "." : ", for which it needs " + Units.brief(100 * cores) + " % of a core."));
        }
        return Optional.empty();
    }
}
