package org.brokercast.engine.broker.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Login;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.jspecify.annotations.Nullable;

/** The keys of a broker's entry that say what the broker demands of its clients. They name secrets, and hold none. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RecordBuilder
public record ClientKeys(
        @Nullable String username,
        @Nullable String usernameEnv,
        @Nullable String passwordEnv,
        @Nullable String passwordFile,
        @Nullable String loginsFile,
        @Nullable String caFile,
        @Nullable String certFile,
        @Nullable String keyFile,
        @Nullable String topicPrefix,
        @Nullable String alpn,
        @Nullable String clientIdPrefix)
        implements ClientKeysBuilder.With {

    /** Reads the files and variables that they name. */
    Access access(Path folder, Map<String, String> environment) {
        Function<@Nullable String, @Nullable Path> resolve = path -> path == null ? null : folder.resolve(path);
        return new Access(
                logins(folder, environment),
                resolve.apply(caFile),
                resolve.apply(certFile),
                resolve.apply(keyFile),
                Objects.requireNonNullElse(topicPrefix, ""),
                alpn,
                Objects.requireNonNullElse(clientIdPrefix, ""));
    }

    private List<Login> logins(Path folder, Map<String, String> environment) {
        long users = Stream.of(username, usernameEnv, loginsFile)
                .filter(Objects::nonNull)
                .count();
        long passwords = Stream.of(passwordEnv, passwordFile, loginsFile)
                .filter(Objects::nonNull)
                .count();
        if (users > 1 || passwords > users) {
            throw new InputException("Give one username (" + Setting.USERNAME + " or " + Setting.USERNAME_ENV
                    + ") with at most one password (" + Setting.PASSWORD_ENV + " or " + Setting.PASSWORD_FILE + "), or "
                    + Setting.LOGINS + " alone.");
        }
        if (loginsFile != null) {
            return Login.readPairs(folder.resolve(loginsFile));
        }
        String password = passwordEnv != null
                ? lookUp(passwordEnv, "password", environment)
                : passwordFile != null ? Login.readPassword(folder.resolve(passwordFile)) : null;
        String user = usernameEnv != null ? lookUp(usernameEnv, "username", environment) : username;
        return user == null ? List.of() : List.of(new Login(user, password, usernameEnv != null));
    }

    /** The message leaves out the variable's name, in case the user gave the secret in its place. */
    private static String lookUp(String variable, String what, Map<String, String> environment) {
        String value = environment.get(variable);
        if (value == null) {
            throw new InputException("The environment variable for the " + what
                    + " is not set. Give its name, without a $, and export it.");
        }
        return value;
    }
}
