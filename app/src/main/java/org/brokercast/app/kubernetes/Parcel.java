package org.brokercast.app.kubernetes;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.app.worker.Orders;
import org.brokercast.app.worker.Zip;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;

/** All that a worker on another machine needs from this one: its orders, and the files and variables that those name. */
final class Parcel {
    /** Below the worker's own folder, each file lies under the path that it has here. */
    private static final String FILES = "files";

    private static final List<String> PATHS = List.of(
            "config",
            "passwordFile",
            "loginsFile",
            "caFile",
            "certFile",
            "keyFile",
            "caPasswordFile",
            "keyPasswordFile",
            "headersFile",
            "logins",
            "cert",
            "key");
    private static final List<String> VARIABLES =
            List.of("usernameEnv", "passwordEnv", "caPasswordEnv", "keyPasswordEnv");
    private static final Pattern FIELD = Pattern.compile("\\{[^{}/]*}");

    private final JsonNode orders;
    private final Map<String, Path> files = new TreeMap<>();
    private final Map<String, String> variables = new TreeMap<>();

    Parcel(Orders given, Map<String, String> environment) {
        orders = Documents.toTree(given);
        for (JsonNode broker : orders.path("brokers")) {
            collect(broker.path("entry"), Path.of(broker.path("folder").asText()), environment);
            ((ObjectNode) broker).put("folder", "");
        }
        orders.findValues("identity").forEach(identity -> collect(identity, Path.of(""), environment));
    }

    private void collect(JsonNode keys, Path folder, Map<String, String> environment) {
        Stream.concat(
                        VARIABLES.stream().filter(keys::hasNonNull).map(keys::path),
                        keys.path("headerEnv").valueStream())
                .map(JsonNode::asText)
                .forEach(name -> variables.put(name, environment.getOrDefault(name, "")));
        for (String key : PATHS) {
            if (keys.hasNonNull(key)) {
                Path path =
                        folder.resolve(keys.path(key).asText()).toAbsolutePath().normalize();
                matching(path).forEach(file -> files.put(FILES + file, file));
                ((ObjectNode) keys).put(key, FILES + path);
            }
        }
    }

    /** A path such as {@code certs/{id}.pem} stands for a file of each client. */
    private static List<Path> matching(Path template) {
        if (Files.exists(template) || !FIELD.matcher(template.toString()).find()) {
            return List.of(template);
        }
        Path fixed = template;
        while (FIELD.matcher(fixed.toString()).find()) {
            fixed = Objects.requireNonNull(fixed.getParent());
        }
        String pattern = Stream.of(FIELD.split(template.toString(), -1))
                .map(Pattern::quote)
                .collect(Collectors.joining("[^/]+"));
        try (Stream<Path> found = Files.walk(fixed, template.getNameCount() - fixed.getNameCount())) {
            return found.filter(file -> file.toString().matches(pattern)).toList();
        } catch (IOException e) {
            throw InputException.unreadable(fixed, e);
        }
    }

    String orders() {
        return orders.toString();
    }

    Map<String, String> variables() {
        return variables;
    }

    byte[] archive() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try {
            Zip.write(files, bytes);
        } catch (IOException e) {
            throw new InputException("A file that the workers need cannot be read (" + e + "). Check its path.", e);
        }
        return bytes.toByteArray();
    }
}
