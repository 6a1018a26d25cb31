package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of a load in time, or an event in it. Exactly one of the first four is present.
 *
 * @param ramp over this time, the rates move evenly {@code to} a level
 * @param hold for this time, they stay
 * @param spike for this time, they jump {@code to} a level, and then return
 * @param drop this share of the clients lose their connection at once
 * @param group the only group that a drop hits
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record LoadStage(
        @Nullable Duration ramp,
        @Nullable Duration hold,
        @Nullable Duration spike,
        @Nullable Percent drop,
        @Nullable Percent to,
        @Nullable String group) {
    /** A share, written as {@code 30%}. */
    public record Percent(double share) {
        @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
        static Percent parse(JsonNode value) {
            require(
                    value.asText().matches("\\d{1,6}(\\.\\d{1,6})?\\s*%"),
                    value + " is not a percentage. Write one such as 30%.");
            return new Percent(Double.parseDouble(value.asText().replace("%", "")) / 100);
        }

        @JsonValue
        @Override
        public String toString() {
            return Units.plain(100 * share) + "%";
        }
    }

    public LoadStage {
        require(
                Stream.of(ramp, hold, spike, drop).filter(Objects::nonNull).count() == 1,
                "a stage is one of ramp, hold, spike and drop, as in {hold: 30s} or {drop: 30%}.");
        require(Stream.of(ramp, hold, spike).noneMatch(Duration.ZERO::equals), "a stage needs a time above 0.");
        require(spike == null || to != null, "a spike needs its level, as in {spike: 5s, to: 300%}.");
        require(to == null || ramp != null || spike != null, "'to' belongs to a ramp or a spike.");
        require(drop == null || drop.share <= 1, "at most 100% of the clients can drop.");
        require(group == null || drop != null, "'group' belongs to a drop.");
    }

    /**
     * The multiples of the profile's rates in a stage. They move evenly from the first to the second while it lasts.
     *
     * @param after where the next stage starts from
     */
    public record Levels(double first, double last, double after) {}

    /** The level that the first of some stages starts from. A ramp starts from nothing. */
    public static double levelBefore(List<LoadStage> stages) {
        return !stages.isEmpty() && stages.get(0).ramp != null ? 0 : 1;
    }

    public Levels levels(double before) {
        double aim = to == null ? 1 : to.share;
        if (ramp != null) {
            return new Levels(before, aim, aim);
        }
        return spike != null ? new Levels(aim, aim, before) : new Levels(before, before, before);
    }

    /** Whether the broker has to recover from it. */
    public boolean disturbs() {
        return drop != null || spike != null;
    }

    public Duration length() {
        return Stream.of(ramp, hold, spike).filter(Objects::nonNull).findFirst().orElse(Duration.ZERO);
    }
}
