package org.brokercast.engine.broker.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.commons.lang3.SystemUtils;
import org.brokercast.engine.broker.Tuning;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** The keys of a broker's entry that say how Brokercast starts the broker. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RecordBuilder
public record LaunchKeys(
        @Nullable Map<String, String> env,
        @Nullable Integer port,
        @Nullable String config,
        @Nullable Boolean defaults,
        @Nullable String memory,
        @Nullable String network,
        @Nullable Boolean pull,
        @Nullable Boolean acceptEula,
        @Nullable String leastWarmup,
        @Nullable Boolean tls,
        @Nullable Boolean durable,
        @Nullable Boolean topicAliases)
        implements LaunchKeysBuilder.With {

    private static final Pattern MEMORY = Pattern.compile("(?i)(\\d{1,9}(?:\\.\\d+)?)\\s*([kmg])(?:i?b)?");
    private static final long LEAST_MEMORY_BYTES = 1 << 20;

    private static final String USUAL_WARMUP = "10s";

    Tuning tuning(Path folder) {
        return new Tuning(
                !Boolean.TRUE.equals(defaults),
                config == null ? null : folder.resolve(config),
                memory == null ? null : bytes(memory),
                Boolean.TRUE.equals(tls) ? Tuning.Tls.USED : Tuning.Tls.NONE,
                Boolean.TRUE.equals(durable),
                Boolean.TRUE.equals(topicAliases),
                Boolean.TRUE.equals(acceptEula));
    }

    /** Reads an amount of memory, such as 256m. */
    public static long bytes(String text) {
        Matcher size = MEMORY.matcher(text.strip());
        long bytes = size.matches()
                ? Math.round(Double.parseDouble(size.group(1))
                        * Math.pow(1024, 1 + "kmg".indexOf(size.group(2).toLowerCase(Locale.ROOT))))
                : 0;
        if (bytes < LEAST_MEMORY_BYTES) {
            throw new InputException(
                    "'" + text + "' is not a memory limit. Write at least 1m, with a unit, such as 256m or 2g.");
        }
        return bytes;
    }

    boolean hostNetwork(boolean possible) {
        String asked = Objects.requireNonNullElse(network, "").toLowerCase(Locale.ROOT);
        if (!asked.matches("host|mapped|") || (asked.equals("host") && !possible)) {
            throw new InputException(
                    "The network is host or mapped, and host only for a broker that is told its {port}.");
        }
        return asked.isEmpty() ? possible && SystemUtils.IS_OS_LINUX : asked.equals("host");
    }

    boolean mayPull() {
        return !Boolean.FALSE.equals(pull);
    }

    Duration warmup() {
        return Units.parseTime(Objects.requireNonNullElse(leastWarmup, USUAL_WARMUP));
    }

    Map<String, String> variables() {
        return Objects.requireNonNullElse(env, Map.of());
    }
}
