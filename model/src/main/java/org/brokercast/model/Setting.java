package org.brokercast.model;

import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Something that a user can set, as a message names it. The command line calls it a flag, and the JUnit API a method, so code
 * below those two writes {@code "Raise " + Setting.DEADLINE} or {@code "Add " + Setting.PROTOCOL.at("3.1.1")}. That leaves a
 * mention in the text, such as ‹deadline›, which survives being joined, stored and sent to another process. Whoever shows the
 * text to a user passes it through a {@link Wording}.
 */
public enum Setting {
    ACCEPT_EULA,
    ALPN,
    AS_THESIS,
    BROKER,
    BROKER_DEFAULTS,
    BUDGET,
    CA,
    CA_PASSWORD_ENV,
    CA_PASSWORD_FILE,
    CAP,
    CERT,
    CLIENT,
    CLIENTS,
    CPU,
    CPU_PERIOD,
    DEADLINE,
    DELTA,
    DURATION,
    EPSILON,
    FIND_MAX,
    FIXED_QUOTA,
    HEADER_ENV,
    HEADERS_FILE,
    IN_FLIGHT,
    KEY,
    KEY_PASSWORD_ENV,
    KEY_PASSWORD_FILE,
    LOG_TARGET,
    LOGINS,
    MARGIN,
    MAX_CLIENTS,
    MEMORY,
    MODEL,
    NODE_CPU,
    NODE_REFERENCE,
    OUT,
    PASSWORD_ENV,
    PASSWORD_FILE,
    PLAN,
    PROFILE,
    PROTOCOL,
    RATE,
    RATES,
    REFERENCE,
    REPEATS,
    REQUIRE,
    SOURCE_ADDRESS,
    TAKE_OVER,
    TARGET,
    THINK,
    THREADS,
    TICKS_PER_SECOND,
    TLS,
    TOPIC_PREFIX,
    USERNAME,
    USERNAME_ENV,
    WARMUP,
    WITH,
    WITHIN,
    WORKERS;

    private static final Pattern MENTION = Pattern.compile(
            "‹(" + Stream.of(values()).map(Setting::words).collect(Collectors.joining("|")) + ")(?: ([^‹›\\n]*))?›");

    /** What one kind of user calls the settings. */
    public interface Wording {
        /** The value is empty where the message suggests none. */
        String name(Setting setting, String value);

        /** Puts its names in the place of the mentions in a text. */
        default String apply(String text) {
            return MENTION.matcher(text)
                    .replaceAll(mention -> Matcher.quoteReplacement(name(
                            valueOf(mention.group(1).toUpperCase(Locale.ROOT).replace('-', '_')),
                            Objects.requireNonNullElse(mention.group(2), ""))));
        }
    }

    /** Its name in lower case, with hyphens. */
    public String words() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** A mention of it with a value. */
    public String at(Object value) {
        return "‹" + words() + " " + value + "›";
    }

    /** A mention of it. */
    @Override
    public String toString() {
        return "‹" + words() + "›";
    }
}
