package org.brokercast.check;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Predicate;
import org.apache.commons.io.FileUtils;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.result.CheckRemedy;
import org.brokercast.check.result.CheckResult;
import org.brokercast.check.result.CheckText;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.search.AreaChoice;
import org.brokercast.check.search.BehaviourCheck;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.Benches;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Progress;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.workload.Profile;

/** Starts the brokers that checks are tried on, among them two with known faults. */
public final class Suspects {
    /** The variable that holds the path of Mosquitto 2.0.20. */
    public static final String MOSQUITTO_2_0_20 = "MOSQUITTO_2_0_20";

    /** The variable that holds a folder in which npm has installed {@code aedes-0.51.3} and {@code aedes-1.2.0}. */
    public static final String AEDES = "AEDES";

    private Suspects() {}

    /** The result in words, with the name of each remedy in the place of its sentence. */
    public static CheckText text(CheckResult result) {
        return new CheckText(result, CheckRemedy::name);
    }

    public static BrokerUnderCheck start(String broker, Cap cap, Duration deadline, Path folder) {
        return start(broker, Map.of(), cap, deadline, folder);
    }

    /** The same with some keys of the broker's entry set. */
    public static BrokerUnderCheck start(
            String broker, Map<String, Object> keys, Cap cap, Duration deadline, Path folder) {
        return new BrokerUnderCheck(
                BrokerEntry.resolve(broker, keys, Map.of()).spec(),
                Benches.settings(cap, Protocol.V311, Profile.DEFAULT, deadline),
                true,
                folder,
                Progress.SILENT);
    }

    /** Plays the scenarios of a seed until a counterexample is the wanted one. */
    public static Optional<Counterexample> hunt(
            BrokerUnderCheck broker, Set<Rule> skipped, Duration budget, long seed, Predicate<Counterexample> wanted) {
        return hunt(broker, AreaChoice.NONE, skipped, budget, BehaviourCheck.SCENARIOS, seed, wanted);
    }

    /** The same beyond the basics. */
    public static Optional<Counterexample> hunt(
            BrokerUnderCheck broker,
            AreaChoice areas,
            Set<Rule> skipped,
            Duration budget,
            int scenarios,
            long seed,
            Predicate<Counterexample> wanted) {
        List<Counterexample> found = new CopyOnWriteArrayList<>();
        try {
            new BehaviourCheck(broker, skipped, Progress.SILENT, counterexample -> {
                        if (wanted.test(counterexample)) {
                            found.add(counterexample);
                            throw new CancellationException();
                        }
                    })
                    .with(areas)
                    .search(scenarios, budget, seed);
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
        return entry(
                folder,
                Map.of("command", List.of(System.getenv(MOSQUITTO_2_0_20), "-c", "{config}"), "config", "faulty.conf"));
    }

    /** The entry of Moquette 0.17, which keeps the higher QoS of a replaced subscription. */
    public static String moquette(Path folder) throws IOException {
        Path target = FileUtils.toFile(
                        Suspects.class.getProtectionDomain().getCodeSource().getLocation())
                .toPath()
                .getParent();
        return entry(
                folder,
                Map.of(
                        "command",
                        List.of(
                                Path.of(System.getProperty("java.home"), "bin", "java")
                                        .toString(),
                                "-cp",
                                System.getProperty("java.class.path") + File.pathSeparator + target.resolve("moquette")
                                        + "/*",
                                MoquetteMain.class.getName(),
                                "{port}",
                                folder.toString())));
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

    /** The entry of Mosquitto 2.0.20 with its own defaults, apart from keeping its state. */
    public static String mosquitto2020(Path folder) throws IOException {
        Files.writeString(
                folder.resolve("2.0.20.conf"),
                "listener {port} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\nconnection_messages false\nuser {user}\npersistence true\npersistence_location {scratch}/\n");
        return entry(
                folder,
                Map.of(
                        "name",
                        "mosquitto-2.0.20",
                        "command",
                        List.of(System.getenv(MOSQUITTO_2_0_20), "-c", "{config}"),
                        "config",
                        "2.0.20.conf",
                        "durable",
                        true));
    }

    /** The entry of a version of aedes. */
    public static String aedes(String version, Path folder) throws IOException {
        String script = """
const [version, port] = process.argv.slice(1);
import('aedes-' + version).then(async ({Aedes, default: create}) => {
  const broker = Aedes?.createBroker ? await Aedes.createBroker() : create();
  console.log('aedes version ' + version);
  require('net').createServer({noDelay: true}, broker.handle).listen(port, '127.0.0.1');
});""";
        return entry(
                folder,
                Map.of(
                        "name",
                        "aedes",
                        "command",
                        List.of(
                                "sh",
                                "-c",
                                "cd \"$0\" && exec node -e \"$@\"",
                                System.getenv(AEDES),
                                script,
                                version,
                                "{port}")));
    }

    /** The entry of the installed RabbitMQ, with its own defaults and its state kept. */
    public static String rabbitMq(Path folder) throws IOException {
        return entry(folder, Map.of("broker", "rabbitmq", "defaults", true, "durable", true));
    }

    /** The entry of a Mosquitto that is killed when it gets an UNSUBSCRIBE. */
    public static String frailMosquitto(Path folder) throws IOException {
        Files.writeString(
                folder.resolve("frail.conf"),
                "listener {port} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\nlog_type all\n");
        String script =
                "PATH=$PATH:/usr/sbin; mosquitto -c \"$0\" 2>&1 | { grep -q 'Received UNSUBSCRIBE'; kill -9 $$; } & wait";
        return entry(folder, Map.of("command", List.of("sh", "-c", script, "{config}"), "config", "frail.conf"));
    }

    static String entry(Path folder, Map<String, Object> keys) throws IOException {
        return Files.writeString(Files.createTempFile(folder, "entry", ".yaml"), Documents.toYaml(keys))
                .toString();
    }
}
