package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.nio.file.Path;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who a group's clients are to the broker. Whatever is absent comes from the broker's entry. It holds no secret, only
 * the places of secrets.
 *
 * @param logins a file of {@code username:password} lines, which are looked up where there is a {@code username}, and else taken in order
 * @param key absent where {@code cert} holds the key too, as a PKCS#12 file does
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Identity(
        @Nullable String clientId,
        @Nullable String username,
        @Nullable String logins,
        @Nullable String passwordFile,
        @Nullable String passwordEnv,
        @Nullable String cert,
        @Nullable String key,
        @Nullable String keyPasswordFile,
        @Nullable String keyPasswordEnv) {
    public static final Identity NONE = new Identity(null, null, null, null, null, null, null, null, null);

    public Identity {
        if (clientId != null) {
            new Template(clientId).naming("clientId", "client");
        }
        if (username != null) {
            require(
                    !new Template(username).naming("username", "client", "id").has("id") || clientId != null,
                    "{id} needs a clientId, such as \"meter-{client:05}\".");
        }
        long passwords = Stream.of(logins, passwordFile, passwordEnv)
                .filter(Objects::nonNull)
                .count();
        require(passwords <= 1, "give one of logins, passwordFile and passwordEnv.");
        require(username != null || logins != null || passwords == 0, "a password needs a username.");
        require(cert != null || key == null, "a client certificate needs both cert and key.");
        require(keyPasswordFile == null || keyPasswordEnv == null, "give one of keyPasswordFile and keyPasswordEnv.");
        require(cert != null || (keyPasswordFile == null && keyPasswordEnv == null), "a key's password needs a cert.");
        for (String file : Stream.of(cert, key).filter(Objects::nonNull).toList()) {
            require(
                    !new Template(file)
                                    .allowing("a certificate's file", "client", "id", "username")
                                    .has("id")
                            || clientId != null,
                    "{id} needs a clientId, such as \"meter-{client:05}\".");
        }
    }

    /** Puts the templates of the user name and the client id in the place of {@code {username}} and {@code {id}}, where there are any. */
    public String expand(String template) {
        String named = username == null ? template : template.replace("{username}", username);
        return clientId == null ? named : named.replace("{id}", clientId);
    }

    Identity in(Path folder) {
        Function<@Nullable String, @Nullable String> resolve = path ->
                path == null ? null : folder.toAbsolutePath().resolve(path).toString();
        return new Identity(
                clientId,
                username,
                resolve.apply(logins),
                resolve.apply(passwordFile),
                passwordEnv,
                resolve.apply(cert),
                resolve.apply(key),
                resolve.apply(keyPasswordFile),
                keyPasswordEnv);
    }
}
