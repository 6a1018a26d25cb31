package org.brokercast.engine.broker;

import java.security.SecureRandom;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.brokercast.model.recording.Cap;

/** The values of {@code {port}} and its like in one broker's command, environment and files. */
public final class Placeholders {
    public static final String PORT = "{port}";

    private static final int PORTS = 6;
    private static final int COOKIE_BYTES = 24;
    private static final Pattern NAME = Pattern.compile("\\{([a-z]+\\d?)(?:-(\\d{1,5}))?}");

    private final Map<String, String> values = new HashMap<>();
    private final int port = FreePorts.next();

    /** Picks ports of the loopback address that were free a moment ago, and a random cookie. */
    public Placeholders() {
        set("port", port);
        for (int i = 2; i <= PORTS; i++) {
            set(i == PORTS ? "tlsport" : "port" + i, FreePorts.next());
        }
        byte[] cookie = new byte[COOKIE_BYTES];
        new SecureRandom().nextBytes(cookie);
        values.put("cookie", HexFormat.of().formatHex(cookie));
        values.put("bind", "127.0.0.1");
        values.put("cores", Integer.toString(Runtime.getRuntime().availableProcessors()));
        values.put("user", System.getProperty("user.name"));
    }

    /** The port of this machine at which the broker will be reached. */
    public int port() {
        return port;
    }

    /** Lowers {@code {cores}} to as many as a cap can keep busy. */
    public Placeholders under(Cap cap) {
        return cap.limits()
                ? set("cores", Math.min(Runtime.getRuntime().availableProcessors(), (int)
                        Math.ceil(cap.percent() / 100)))
                : this;
    }

    public Placeholders set(String name, Object value) {
        values.put(name, value.toString());
        return this;
    }

    /** Replaces the names that have a value; {@code {port3-4370}} subtracts from one. Other braces stay as they are. */
    public String fill(String template) {
        return NAME.matcher(template).replaceAll(match -> {
            String value = values.get(match.group(1));
            if (value != null && match.group(2) != null) {
                value = value.matches("\\d{1,5}")
                        ? Integer.toString(Integer.parseInt(value) - Integer.parseInt(match.group(2)))
                        : null;
            }
            return Matcher.quoteReplacement(value == null ? match.group() : value);
        });
    }

    public List<String> fill(List<String> templates) {
        return templates.stream().map(this::fill).toList();
    }

    public Map<String, String> fill(Map<String, String> templates) {
        Map<String, String> filled = new TreeMap<>();
        templates.forEach((key, template) -> filled.put(key, fill(template)));
        return filled;
    }
}
