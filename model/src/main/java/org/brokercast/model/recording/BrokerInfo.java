package org.brokercast.model.recording;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Which broker was measured, and under which limit. Never holds a secret.
 *
 * @param launched whether Brokercast started it. If not, it may run under a limit that we cannot see
 * @param capMethod how the cap was applied, or {@code none}
 */
public record BrokerInfo(
        String name, String version, boolean launched, Map<String, String> settings, Cap cap, String capMethod) {
    public BrokerInfo {
        Objects.requireNonNull(name);
        Objects.requireNonNull(cap);
        settings = Collections.unmodifiableMap(new TreeMap<>(settings));
    }

    /** For a sentence: the name, and the version and cap where they are known. */
    public String phrase() {
        return launched ? name + " (" + version + ") " + cap.phrase() : name;
    }
}
