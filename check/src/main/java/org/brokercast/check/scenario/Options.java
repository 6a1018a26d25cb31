package org.brokercast.check.scenario;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The options of one step, with their values. */
public record Options(@JsonValue Map<Option, Integer> values) {
    public static final Options NONE = new Options(Map.of());

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public Options {
        values.forEach((option, value) -> ScenarioStep.check(
                option.toString(), Objects.requireNonNullElse(value, -1), option.least, option.most));
        values = Collections.unmodifiableMap(new TreeMap<>(values));
    }

    /** A stored step leaves its options out where it has none. */
    static Options orNone(@Nullable Options stored) {
        return Objects.requireNonNullElse(stored, NONE);
    }

    public boolean has(Option option) {
        return values.containsKey(option);
    }

    /** The value, or 0 where the option is absent. */
    public int get(Option option) {
        return values.getOrDefault(option, 0);
    }

    public Options with(Option option, int value) {
        Map<Option, Integer> more = new HashMap<>(values);
        more.put(option, value);
        return new Options(more);
    }

    Options keeping(Predicate<Option> kept) {
        Map<Option, Integer> fewer = new HashMap<>(values);
        fewer.keySet().removeIf(kept.negate());
        return new Options(fewer);
    }

    /** The filter as a SUBSCRIBE with these options has it. */
    public String shared(String filter) {
        return has(Option.SHARE) ? "$share/g" + get(Option.SHARE) + "/" + filter : filter;
    }

    /** What follows a step's sentence in a story. */
    String tell() {
        StringBuilder text = new StringBuilder();
        values.forEach((option, value) -> text.append(option.tell(value)));
        return text.toString();
    }
}
