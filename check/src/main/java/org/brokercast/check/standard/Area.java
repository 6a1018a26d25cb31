package org.brokercast.check.standard;

import com.fasterxml.jackson.annotation.JsonValue;
import java.util.Arrays;
import java.util.List;

/** A part of the standard that a check can be asked to cover. */
public enum Area {
    /** What every check covers. */
    BASICS,
    SHARED,
    OPTIONS,
    PROPERTIES,
    ALIASES,
    FLOW,
    EXPIRY,
    WILL,
    KEEP_ALIVE,
    BURSTS,
    ERRORS,
    RESTART;

    public static Area parse(String text) {
        return Labels.parse(text, "area", List.of(values()));
    }

    /** Whether its scenarios spend most of their time waiting, so that they are played side by side. */
    public boolean waits() {
        return this == EXPIRY || this == WILL || this == KEEP_ALIVE || this == ERRORS;
    }

    public List<Rule> rules() {
        return Arrays.stream(Rule.values()).filter(rule -> rule.area() == this).toList();
    }

    @JsonValue
    @Override
    public String toString() {
        return Labels.of(this);
    }
}
