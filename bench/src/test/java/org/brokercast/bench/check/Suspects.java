package org.brokercast.bench.check;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import org.apache.commons.io.FileUtils;
import org.brokercast.bench.Benches;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Documents;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.session.Profile;

/** Starts the brokers that checks are tried on, among them two with known faults. */
public final class Suspects {
    /** The variable that holds the path of Mosquitto 2.0.20. */
    public static final String MOSQUITTO_2_0_20 = "MOSQUITTO_2_0_20";

    private Suspects() {}

    public static Stage stage(String broker, Cap cap, Duration deadline, Path folder) {
        return new Stage(
                Benches.spec(broker),
                Benches.settings(cap, Protocol.V311, Profile.DEFAULT, deadline),
                true,
                folder,
                Progress.SILENT);
    }

    /** Plays the scenarios of a seed until a counterexample is the wanted one. */
    public static Optional<Counterexample> hunt(
            Stage stage, Set<Rule> skipped, Duration budget, long seed, Predicate<Counterexample> wanted) {
        List<Counterexample> found = new ArrayList<>();
        try {
            new Checker(stage, skipped, Progress.SILENT, counterexample -> {
                        if (wanted.test(counterexample)) {
                            found.add(counterexample);
                            throw new CancellationException();
                        }
                    })
                    .search(Checker.SCENARIOS, budget, seed);
        } catch (CancellationException enough) {
            return Optional.of(found.get(0));
        }
        return Optional.empty();
    }

    /** The entry of a Mosquitto that drops messages for sessions whose client is away. */
    public static String mosquittoWithPerListenerSettings(Path folder) throws IOException {
        Files.writeString(
                folder.resolve("faulty.conf"),
                "per_listener_settings true\nlistener {port} 127.0.0.1\nallow_anonymous true\n");
        return Files.writeString(
                        folder.resolve("faulty.yaml"),
                        Documents.toYaml(Map.of(
                                "command",
                                List.of(System.getenv(MOSQUITTO_2_0_20), "-c", "{config}"),
                                "config",
                                "faulty.conf")))
                .toString();
    }

    /** The entry of Moquette 0.17, which keeps the higher QoS of a replaced subscription. */
    public static String moquette(Path folder) throws IOException {
        Path target = FileUtils.toFile(
                        Suspects.class.getProtectionDomain().getCodeSource().getLocation())
                .toPath()
                .getParent();
        return Files.writeString(
                        folder.resolve("moquette.yaml"),
                        Documents.toYaml(Map.of(
                                "command",
                                List.of(
                                        Path.of(System.getProperty("java.home"), "bin", "java")
                                                .toString(),
                                        "-cp",
                                        System.getProperty("java.class.path") + File.pathSeparator
                                                + target.resolve("moquette") + "/*",
                                        MoquetteMain.class.getName(),
                                        "{port}",
                                        folder.toString()))))
                .toString();
    }

    static final class MoquetteMain {
        private MoquetteMain() {}

        public static void main(String[] arguments) throws ReflectiveOperationException {
            Properties settings = new Properties();
            settings.putAll(Map.of(
                    "host",
                    "127.0.0.1",
                    "port",
                    arguments[0],
                    "data_path",
                    arguments[1],
                    "websocket_port",
                    "disabled",
                    "telemetry_enabled",
                    "false",
                    "persistence_enabled",
                    "false"));
            Class<?> server = Class.forName("io.moquette.broker.Server");
            server.getMethod("startServer", Properties.class)
                    .invoke(server.getConstructor().newInstance(), settings);
        }
    }

    /** The entry of nats-server, whose version 2.9 has no QoS 2 and lets a leading wildcard match a topic that begins with $. */
    public static String nats(Path folder) throws IOException {
        Files.writeString(
                folder.resolve("nats.conf"),
                "server_name: check\nlisten: \"127.0.0.1:-1\"\njetstream { store_dir: \""
                        + folder.resolve("store-{port}") + "\" }\nmqtt { listen: \"127.0.0.1:{port}\" }\n");
        return Files.writeString(
                        folder.resolve("nats.yaml"),
                        Documents.toYaml(
                                Map.of("command", List.of("nats-server", "-c", "{config}"), "config", "nats.conf")))
                .toString();
    }
}
