package org.brokercast.check.result;

import java.util.Objects;
import java.util.function.Function;
import org.brokercast.check.scenario.Capability;
import org.jspecify.annotations.Nullable;

/**
 * Why a rule has neither passed nor failed.
 *
 * @param lack what the broker lacks or the check avoids, where that is the reason
 */
public record Untested(Why reason, @Nullable Capability lack) {
    public enum Why {
        ON_REQUEST,
        /** The one scenario that was played does not bring it up. */
        NOT_IN_THE_SCENARIO,
        NOT_REPLAYED,
        INTERRUPTED,
        /** It needs a feature that sets off a fault. */
        AVOIDED,
        NEVER_CAME_UP,
        TOO_RARE,
        UNCONFIRMED,
        CUT_SHORT,
        LACKING,
        NEEDS_MQTT_5,
        ERRORS_NOT_NAMED,
        NOT_LAUNCHED,
        NOT_DURABLE,
        CAPPED
    }

    public Untested(Why reason) {
        this(reason, null);
    }

    public RuleStatus status() {
        return switch (reason) {
            case ON_REQUEST, NOT_IN_THE_SCENARIO, NOT_REPLAYED, INTERRUPTED, AVOIDED -> RuleStatus.SKIPPED;
            case NEVER_CAME_UP, TOO_RARE, UNCONFIRMED, CUT_SHORT -> RuleStatus.UNDECIDED;
            case LACKING, NEEDS_MQTT_5, ERRORS_NOT_NAMED, NOT_LAUNCHED, NOT_DURABLE, CAPPED -> RuleStatus.NOT_OFFERED;
        };
    }

    public String tell(Function<CheckRemedy, String> words) {
        return switch (reason) {
            case ON_REQUEST -> "on request";
            case NOT_IN_THE_SCENARIO, NEVER_CAME_UP -> "never came up";
            case NOT_REPLAYED -> "not the subject of this replay";
            case INTERRUPTED -> "interrupted";
            case TOO_RARE -> "came up too rarely";
            case UNCONFIRMED -> "seemed broken, but was not confirmed";
            case CUT_SHORT -> "the scenario did not reach its end";
            default -> "cannot be tested without " + need(words);
        };
    }

    /** What a rule that is not offered, or avoided, cannot be tested without. */
    public String need(Function<CheckRemedy, String> words) {
        return switch (reason) {
            case NEEDS_MQTT_5 -> "MQTT 5";
            case ERRORS_NOT_NAMED -> words.apply(CheckRemedy.ERRORS);
            case NOT_LAUNCHED -> "a broker that Brokercast starts";
            case NOT_DURABLE -> words.apply(CheckRemedy.DURABLE);
            case CAPPED -> "an uncapped broker";
            default -> Objects.requireNonNull(lack).phrase();
        };
    }
}
