package org.brokercast.engine.broker.catalog;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Header;
import org.brokercast.engine.mqtt.Login;
import org.brokercast.engine.mqtt.Secret;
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
        @Nullable String caPasswordEnv,
        @Nullable String caPasswordFile,
        @Nullable String certFile,
        @Nullable String keyFile,
        @Nullable String keyPasswordEnv,
        @Nullable String keyPasswordFile,
        @Nullable Map<String, @Nullable String> headerEnv,
        @Nullable String headersFile,
        @Nullable String topicPrefix,
        @Nullable String alpn,
        @Nullable String clientIdPrefix)
        implements ClientKeysBuilder.With {

    /** Reads the files and variables that they name. */
    Access access(Path folder, Map<String, String> environment) {
        Function<@Nullable String, @Nullable Path> resolve = path -> path == null ? null : folder.resolve(path);
        InputException.require(
                keyPasswordEnv == null || keyPasswordFile == null, "Give " + Access.KEY_PASSWORD + ", and not both.");
        InputException.require(
                caPasswordEnv == null || caPasswordFile == null, "Give " + Access.CA_PASSWORD + ", and not both.");
        InputException.require(
                caFile != null || (caPasswordEnv == null && caPasswordFile == null),
                "A trust store's password needs the store. Give it with " + Setting.CA + ".");
        Access access = new Access(
                logins(folder, environment),
                resolve.apply(caFile),
                Secret.read(caPasswordEnv, resolve.apply(caPasswordFile), "trust store's password", environment),
                resolve.apply(certFile),
                resolve.apply(keyFile),
                Secret.read(keyPasswordEnv, resolve.apply(keyPasswordFile), "key's password", environment),
                headers(folder, environment),
                Objects.requireNonNullElse(topicPrefix, ""),
                alpn,
                Objects.requireNonNullElse(clientIdPrefix, ""));
        access.openFiles();
        return access;
    }

    private List<Header> headers(Path folder, Map<String, String> environment) {
        List<Header> headers = new ArrayList<>();
        if (headersFile != null) {
            headers.addAll(Header.read(folder.resolve(headersFile)));
        }
        if (headerEnv != null) {
            headerEnv.forEach((name, variable) ->
                    headers.add(Header.lookUp(name, Objects.requireNonNullElse(variable, ""), environment)));
        }
        return headers;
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
                ? Secret.lookUp(passwordEnv, "password", environment)
                : passwordFile != null ? Login.readPassword(folder.resolve(passwordFile)) : null;
        String user = usernameEnv != null ? Secret.lookUp(usernameEnv, "username", environment) : username;
        return user == null ? List.of() : List.of(new Login(user, password, usernameEnv != null));
    }
}
