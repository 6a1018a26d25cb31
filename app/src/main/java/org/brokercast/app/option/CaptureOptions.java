package org.brokercast.app.option;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.brokercast.app.console.Console;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.listen.Listening;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.Budget;
import org.brokercast.model.capture.Capture;
import org.brokercast.model.capture.CaptureReader;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

/** Where real traffic comes from. */
public final class CaptureOptions {
    private static final Duration USUAL_DURATION = Duration.ofMinutes(5);

    @Option(
            names = "--from",
            paramLabel = "FILE|URL",
            description =
                    "Learn the profile from real traffic: from what mosquitto_sub -F %%j or %%J wrote (- is standard input), or by listening to the broker at a URL.")
    @Nullable
    String from;

    @Option(names = "--duration", paramLabel = "TIME", description = "How long to listen to a URL (default: 5m).")
    @Nullable
    Duration duration;

    @CommandLine.ArgGroup(validate = false, heading = "%nTo listen to a broker behind TLS, a password or an ACL:%n")
    AccessOptions access = new AccessOptions();

    /** Whether there is traffic to learn from. It refuses the options that would have no effect. */
    public boolean given(Console console) {
        console.given().refuseAllBut(from == null, "without --from", "--out");
        console.given()
                .refuseAllBut(from != null && !from.contains("://"), "unless --from is a URL", "--out", "--from");
        return from != null;
    }

    /** Reads or listens, until the end or that of the budget. */
    public Capture capture(Console console, Budget budget) {
        String source = Objects.requireNonNull(from);
        if (source.equals("-")) {
            return CaptureReader.read(console.in, "Standard input", budget);
        }
        if (!source.contains("://")) {
            return CaptureReader.read(Path.of(source), budget);
        }
        Endpoint endpoint = Endpoint.parse(source);
        Map<String, Object> keys = new HashMap<>();
        access.forEach((key, value) -> {
            if (value != null) {
                keys.put(key, value instanceof Path path ? path.toAbsolutePath().toString() : value);
            }
        });
        Access demanded = BrokerEntry.resolve(source, keys, console.environment).access();
        return Listening.run(endpoint, demanded, Objects.requireNonNullElse(duration, USUAL_DURATION), budget, console);
    }
}
