package org.brokercast.model.recording;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Which broker was measured, and under which limits. Never holds a secret.
 *
 * @param launched whether Brokercast started it. If not, it may run under a limit that we cannot see
 * @param capMethod how the cap was applied, or {@code none}
 * @param network the path to it: {@link #LOOPBACK}, {@link #MAPPED}, or a URL's scheme and whether its host is this one
 * @param configuration the text of each configuration file by its name, without secrets; empty where it is not known
 * @param idleCpuPercent what it used without a client after its warm-up, in percent of one core; measured only before a cap
 * @param leastSliceMs the shortest time for which an even cap let it run
 * @param listenBacklog how many connections the kernel holds for it; read only of a capped program
 */
@RecordBuilder
public record BrokerInfo(
        String name,
        String version,
        boolean launched,
        Map<String, String> settings,
        Cap cap,
        String capMethod,
        String network,
        @Nullable Long memoryLimitBytes,
        @Nullable Image image,
        @JsonInclude(JsonInclude.Include.NON_EMPTY) Map<String, String> configuration,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double idleCpuPercent,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double leastSliceMs,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Integer listenBacklog)
        implements BrokerInfoBuilder.With {
    /** Plain TCP on this machine: a program, or a container with host networking. */
    public static final String LOOPBACK = "mqtt on loopback";

    /** Through a port that the container engine forwards. */
    public static final String MAPPED = "mqtt through a mapped port";

    /** A container's image. The digest is the registry's, or the image's own id where it came from none. */
    public record Image(String name, String digest) {}

    public BrokerInfo {
        Objects.requireNonNull(name);
        Objects.requireNonNull(cap);
        network = Objects.requireNonNullElse(network, LOOPBACK);
        settings = Collections.unmodifiableMap(new TreeMap<>(settings));
        configuration = Collections.unmodifiableMap(new TreeMap<>(Objects.requireNonNullElse(configuration, Map.of())));
    }

    public Optional<String> knownVersion() {
        return Optional.of(version).filter(text -> !text.startsWith("unknown"));
    }

    /** The share of its cap that it uses without a client, where that is known. */
    public Optional<Double> idleShare() {
        return Optional.ofNullable(idleCpuPercent)
                .filter(percent -> cap.limits())
                .map(percent -> percent / cap.percent());
    }

    /** A sentence on {@link #idleShare}. */
    public Optional<String> idlePhrase() {
        return idleShare()
                .map(share -> "Without any client, it uses "
                        + (share < 0.01 ? "less than 1" : Long.toString(Math.round(100 * share))) + " % of its cap.");
    }

    /** For a sentence: the name, and the version and cap where they are known. */
    public String phrase() {
        return launched ? name + " (" + version + ") " + cap.phrase() : name;
    }

    /** A warning where figures of this broker and another would differ by their network paths alone. */
    public Optional<String> mixedPaths(BrokerInfo other) {
        return network.equals(other.network)
                ? Optional.empty()
                : Optional.of("This compares across network paths: " + name + " is reached by " + network + ", and "
                        + other.name + " by " + other.network + ". Part of any difference is the path's.");
    }
}
