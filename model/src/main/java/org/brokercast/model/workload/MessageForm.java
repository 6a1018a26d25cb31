package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Base64;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * What the messages of a group or a stream hold, besides their topic.
 *
 * @param file where the template or the bytes are, until the profile has been read
 * @param base64 the bytes of every payload
 * @param metrics how many a {@code sparkplug} payload has
 * @param expiry after which a broker may drop a message that it has not delivered
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RecordBuilder
public record MessageForm(
        @Nullable String template,
        @Nullable String file,
        @Nullable String base64,
        @Nullable Sparkplug sparkplug,
        @Nullable Integer metrics,
        @Nullable Boolean retain,
        @Nullable Duration expiry,
        @Nullable Map<String, String> userProperties,
        @Nullable Boolean topicAlias)
        implements MessageFormBuilder.With {
    public static final MessageForm PLAIN = new MessageForm(null, null, null, null, null, null, null, null, null);

    /** The values of Sparkplug's metrics have as many bytes as this one. */
    public static final int LEAST_METRIC_VALUE = 1000;

    private static final int MOST_FILE_BYTES = 8 << 20;
    private static final int MOST_TEMPLATE_BYTES = 1 << 20;
    private static final int MOST_PROPERTY_CHARACTERS = 10_000;
    private static final int USUAL_METRICS = 10;
    private static final int MOST_METRICS = 10_000;

    public MessageForm {
        require(
                Stream.of(template, file, base64, sparkplug)
                                .filter(Objects::nonNull)
                                .count()
                        <= 1,
                "give either a template or a file, or else base64 or sparkplug, but only one of them.");
        if (template != null) {
            PayloadTemplate.parse(template);
        }
        require(
                base64 == null || (base64.length() % 4 == 0 && base64.matches("[A-Za-z0-9+/]*+={0,2}")),
                "base64 must be letters, digits, + and /, filled up with = to a multiple of four.");
        require(
                sparkplug != Sparkplug.DEATH,
                "a node's death is its will, as in connection: {will: {topic: T, sparkplug: death}}.");
        require(
                metrics == null || (sparkplug != null && metrics >= 1 && metrics <= MOST_METRICS),
                "metrics belong to a sparkplug message, and lie between 1 and " + MOST_METRICS + ".");
        require(
                expiry == null || (expiry.toSeconds() >= 1 && expiry.toNanosPart() == 0),
                "expiry must be whole seconds, and at least 1s.");
        require(
                userProperties == null
                        || (userProperties.values().stream().allMatch(Objects::nonNull)
                                && userProperties.toString().length() <= MOST_PROPERTY_CHARACTERS),
                "each of the userProperties needs a value, and together they have at most " + MOST_PROPERTY_CHARACTERS
                        + " characters.");
    }

    public boolean retained() {
        return Boolean.TRUE.equals(retain);
    }

    public boolean aliased() {
        return Boolean.TRUE.equals(topicAlias);
    }

    public Map<String, String> properties() {
        return Objects.requireNonNullElse(userProperties, Map.of());
    }

    public int metricCount() {
        return Objects.requireNonNullElse(metrics, USUAL_METRICS);
    }

    /** Infinite where messages do not expire. */
    public double expiryMs() {
        return expiry == null ? Double.POSITIVE_INFINITY : Units.toMs(expiry);
    }

    /** Whether a payload of a size holds a stamp. */
    boolean stamped(int bytes) {
        return template != null
                ? PayloadTemplate.parse(template).stamped()
                : base64 == null && sparkplug == null && bytes >= Payload.STAMP_BYTES;
    }

    /** The sizes where a profile names none. */
    Payload usualSizes() {
        return template != null || file != null ? new Payload(0, 0) : Payload.USUAL;
    }

    /** The sizes of the payloads, none of which is smaller than its template. */
    Payload sizes(Payload asked) {
        if (base64 != null || sparkplug != null) {
            int bytes = sparkplug != null
                    ? sparkplug.payload(1L << 40, 0, 0, metricCount(), metric -> LEAST_METRIC_VALUE).length
                    : StringUtils.stripEnd(base64, "=").length() * 3 / 4;
            return new Payload(bytes, bytes);
        }
        int least = template == null ? 0 : PayloadTemplate.parse(template).leastBytes();
        return new Payload(Math.max(least, asked.minBytes()), Math.max(least, asked.maxBytes()));
    }

    /** Takes the file in, so that a stored profile needs no other. Text is a template if it is a JSON object or has a placeholder. */
    MessageForm in(Path folder) {
        if (file == null) {
            return this;
        }
        Path path = folder.resolve(file);
        byte[] bytes = read(path);
        String seen = new String(bytes, StandardCharsets.UTF_8).replaceFirst("^\\uFEFF", "");
        if (!seen.matches("[\\s[^\\p{Cntrl}\\uFFFD]]*+") || !PayloadTemplate.looksLikeOne(seen)) {
            return with(form -> form.file(null).base64(Base64.getEncoder().encodeToString(bytes)));
        }
        String text = Documents.readText(path, MOST_TEMPLATE_BYTES).strip();
        try {
            return with(form -> form.file(null).template(text));
        } catch (InputException e) {
            throw new InputException(path + ": " + e.getMessage(), e);
        }
    }

    private static byte[] read(Path path) {
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MOST_FILE_BYTES + 1);
            require(
                    bytes.length <= MOST_FILE_BYTES,
                    path + " is larger than the limit of " + (MOST_FILE_BYTES >> 20)
                            + " MB. Give the size alone, as in payload: 10MB.");
            return bytes;
        } catch (IOException e) {
            throw InputException.unreadable(path, e);
        }
    }
}
