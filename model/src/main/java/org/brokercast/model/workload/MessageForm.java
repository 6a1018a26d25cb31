package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.util.Map;
import java.util.Objects;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/**
 * What a group's messages hold, besides their topic.
 *
 * @param file where the template is, until the profile has been read
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RecordBuilder
public record MessageForm(
        @Nullable String template,
        @Nullable String file,
        @Nullable Boolean retain,
        @Nullable Map<String, String> userProperties,
        @Nullable Boolean topicAlias)
        implements MessageFormBuilder.With {
    public static final MessageForm PLAIN = new MessageForm(null, null, null, null, null);

    private static final int MOST_FILE_BYTES = 1 << 20;
    private static final int MOST_PROPERTY_CHARACTERS = 10_000;

    public MessageForm {
        require(template == null || file == null, "give either a template or a file, not both.");
        if (template != null) {
            PayloadTemplate.parse(template);
        }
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

    boolean templated() {
        return template != null || file != null;
    }

    /** The sizes of the payloads, none of which is smaller than its template. */
    Payload sizes(Payload asked) {
        int least = template == null ? 0 : PayloadTemplate.parse(template).leastBytes();
        return new Payload(Math.max(least, asked.minBytes()), Math.max(least, asked.maxBytes()));
    }

    /** Takes the file's text in, so that a stored profile needs no other file. */
    MessageForm in(Path folder) {
        if (file == null) {
            return this;
        }
        String text = Documents.readText(folder.resolve(file), MOST_FILE_BYTES).strip();
        try {
            return new MessageForm(text, null, retain, userProperties, topicAlias);
        } catch (InputException e) {
            throw new InputException(folder.resolve(file) + ": " + e.getMessage(), e);
        }
    }
}
