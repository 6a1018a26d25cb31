package org.brokercast.engine.mqtt;

import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.util.Optional;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.Template;
import org.jspecify.annotations.Nullable;

/**
 * One client as the broker sees it.
 *
 * @param rank its number in its group
 * @param will with its templates filled in
 * @param connects how often it has connected before
 */
@RecordBuilder
public record Device(
        int rank,
        String clientId,
        Optional<Login> login,
        @Nullable Certificate certificate,
        int keepAliveSeconds,
        ConnectionHabits.@Nullable Will will,
        int connects)
        implements DeviceBuilder.With {
    /** The files of a client certificate. Without {@code key}, {@code cert} holds the key too. */
    public record Certificate(
            Path cert, @Nullable Path key, @Nullable Secret password) {}

    public static Device plain(String clientId, Optional<Login> login, int keepAliveSeconds) {
        return new Device(0, clientId, login, null, keepAliveSeconds, null, 0);
    }

    /** Fills in a template's {@code {client}}, {@code {id}} and {@code {username}}. */
    public String fill(String template) {
        return template.indexOf('{') < 0 ? template : new Template(template).fill(this::valueOf);
    }

    public String valueOf(Template.Field field) {
        return switch (field.name()) {
            case "client" -> field.format(rank);
            case "id" -> clientId;
            case "username" -> login.map(Login::username).orElse("");
            default -> field.toString();
        };
    }

    /** For a message about a refusal. */
    public String phrase() {
        return login.map(Login::phrase).orElse("a client without a login") + " (client id " + clientId + ")";
    }
}
