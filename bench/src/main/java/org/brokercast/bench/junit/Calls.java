package org.brokercast.bench.junit;

import java.util.Map;
import java.util.function.Function;
import java.util.function.Supplier;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Setting;

/** Words the settings that the modules below mention as the calls of this API, so that no test is told of a flag. */
final class Calls {
    private static final Setting.Wording WORDING = Calls::name;

    /** The settings that {@link TestBroker#with} sets, by their keys in a broker's entry. */
    private static final Map<Setting, String> KEYS = Map.ofEntries(
            Map.entry(Setting.ALPN, "alpn"),
            Map.entry(Setting.CA, "caFile"),
            Map.entry(Setting.CA_PASSWORD_ENV, "caPasswordEnv"),
            Map.entry(Setting.CA_PASSWORD_FILE, "caPasswordFile"),
            Map.entry(Setting.CERT, "certFile"),
            Map.entry(Setting.HEADER_ENV, "headerEnv"),
            Map.entry(Setting.HEADERS_FILE, "headersFile"),
            Map.entry(Setting.KEY, "keyFile"),
            Map.entry(Setting.KEY_PASSWORD_ENV, "keyPasswordEnv"),
            Map.entry(Setting.KEY_PASSWORD_FILE, "keyPasswordFile"),
            Map.entry(Setting.LOGINS, "loginsFile"),
            Map.entry(Setting.MEMORY, "memory"),
            Map.entry(Setting.PASSWORD_ENV, "passwordEnv"),
            Map.entry(Setting.PASSWORD_FILE, "passwordFile"),
            Map.entry(Setting.TOPIC_PREFIX, "topicPrefix"),
            Map.entry(Setting.USERNAME, "username"),
            Map.entry(Setting.USERNAME_ENV, "usernameEnv"));

    private Calls() {}

    private static String name(Setting setting, String value) {
        String text = value.isEmpty() ? "..." : '"' + value + '"';
        return switch (setting) {
            case BUDGET, CLIENTS, DEADLINE, MARGIN, WARMUP ->
                setting.words() + "(" + (value.isEmpty() ? "..." : value) + ")";
            case PROFILE, PROTOCOL, THINK -> setting.words() + "(" + text + ")";
            case CPU -> value.equals("none") ? "no call of cpu(...)" : "cpu(" + (value.isEmpty() ? "..." : value) + ")";
            case BROKER -> "TestBroker.of(" + text + ")";
            case OUT -> "output(...)";
            case ACCEPT_EULA -> "with(\"acceptEula\", true)";
            case BROKER_DEFAULTS -> "with(\"defaults\", true)";
            case TAKE_OVER -> "with(\"takeOver\", true)";
            case TLS -> "with(\"tls\", true)";
            default ->
                KEYS.containsKey(setting)
                        ? "with(\"" + KEYS.get(setting) + "\", " + text + ")"
                        : ("the " + setting.words().replace('-', ' ') + " " + value).strip();
        };
    }

    static String in(String text) {
        return WORDING.apply(text);
    }

    /** Does some work for a test, and words what it throws. */
    static <T> T get(Supplier<T> work) {
        try {
            return work.get();
        } catch (InputException e) {
            throw worded(e, InputException::new);
        } catch (MachineException e) {
            throw worded(e, MachineException::new);
        } catch (AssertionError e) {
            throw worded(e, AssertionError::new);
        }
    }

    static void run(Runnable work) {
        get(() -> {
            work.run();
            return work;
        });
    }

    private static <T extends Throwable> T worded(T thrown, Function<String, T> withMessage) {
        String message = String.valueOf(thrown.getMessage());
        if (in(message).equals(message)) {
            return thrown;
        }
        T worded = withMessage.apply(in(message));
        worded.setStackTrace(thrown.getStackTrace());
        return worded;
    }
}
