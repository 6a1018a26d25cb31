package org.brokercast.check;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.brokercast.check.play.BrokerUnderCheck;
import org.brokercast.check.result.CheckRemedy;
import org.brokercast.check.result.Counterexample;
import org.brokercast.check.search.AreaChoice;
import org.brokercast.check.search.BehaviourCheck;
import org.brokercast.check.standard.Area;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.Countdown;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Verdict;

/** For each area beyond the basics, a fault that a proxy adds to Mosquitto. */
public enum SeededAreaFault {
    GIVES_EACH_MEMBER_A_GROUP_OF_ITS_OWN(
            Area.SHARED,
            proxy -> proxy.tamper(packet ->
                    swap(packet, Proxy.SUBSCRIBE, "$share/g", "$share/" + (char) ('a' + packet.connection() % 26)))),
    IGNORES_RETAIN_HANDLING(
            Area.OPTIONS,
            proxy -> proxy.tamper(packet -> {
                packet.bytes()[packet.bytes().length - 1] &= packet.type() == Proxy.SUBSCRIBE ? 0x0F : 0xFF;
                return 0;
            })),
    CHANGES_THE_CONTENT_TYPE(
            Area.PROPERTIES, proxy -> proxy.inject(packet -> swap(packet, Proxy.PUBLISH, "text/x-", "text/y-"))),
    CONFUSES_TWO_ALIASES(
            Area.ALIASES, proxy -> proxy.tamper(packet -> swap(packet, Proxy.PUBLISH, "\3#\0\2", "\3#\0\1"))),
    TAKES_A_RECEIVE_MAXIMUM_OF_1_FOR_9(
            Area.FLOW, proxy -> proxy.tamper(packet -> swap(packet, Proxy.CONNECT, "!\0\1", "!\0\t"))),
    KEEPS_SESSIONS_TOO_LONG(
            Area.EXPIRY, proxy -> proxy.tamper(packet -> swap(packet, Proxy.CONNECT, "\21\0\0\0\3", "\21\0\0\1\3"))),
    IGNORES_THE_WILL_DELAY(
            Area.WILL, proxy -> proxy.tamper(packet -> swap(packet, Proxy.CONNECT, "\30\0\0\0\3", "\30\0\0\0\0"))),
    IGNORES_THE_KEEP_ALIVE(
            Area.KEEP_ALIVE,
            proxy -> proxy.tamper(packet -> swap(packet, Proxy.CONNECT, "\0\2\0\13bc", "\0\0\0\13bc")
                    + swap(packet, Proxy.CONNECT, "\0\4\0\13bc", "\0\0\0\13bc"))),
    LOSES_A_MESSAGE_RIGHT_BEHIND_ONE_OF_ANOTHER_QOS(Area.BURSTS, SeededAreaFault::loseMixedMessages),
    TAKES_A_PLUS_IN_A_TOPIC(Area.ERRORS, proxy -> proxy.tamper(packet -> swap(packet, Proxy.PUBLISH, "x/+", "x/p"))),
    /** {@link ForgetfulProxy} adds this one, since it must be restarted with its broker. */
    FORGETS_RETAINED_MESSAGES(Area.RESTART, proxy -> {});

    private final Area area;
    private final Consumer<Proxy> seeding;

    SeededAreaFault(Area area, Consumer<Proxy> seeding) {
        this.area = area;
        this.seeding = seeding;
    }

    /** Mosquitto has faults of its own, so a counterexample counts only if it does not show without the proxy. */
    public Optional<Counterexample> hunt(Path folder) throws IOException {
        try (BrokerUnderCheck control = Suspects.start(
                        "mosquitto",
                        Map.of("topicAliases", true, "durable", true),
                        Cap.NONE,
                        Defaults.DEADLINE,
                        folder.resolve("control"));
                Proxy proxy = new Proxy(control.bench().broker().endpoint())) {
            seeding.accept(proxy);
            // Mosquitto 2.0.11 looks at its keep-alives only every five seconds.
            Duration deadline = Duration.ofSeconds(area == Area.KEEP_ALIVE ? 6 : 1);
            try (BrokerUnderCheck broker = Suspects.start(
                    area == Area.RESTART ? ForgetfulProxy.entry(folder) : proxy.url(), Cap.NONE, deadline, folder)) {
                return Suspects.hunt(
                        broker,
                        AreaChoice.NONE.and(List.of(area.toString())),
                        Set.of(Rule.OVERLAP_QOS),
                        Duration.ofSeconds(area == Area.RESTART ? 60 : 180),
                        area == Area.RESTART ? 60 : Integer.MAX_VALUE,
                        1,
                        found -> found.rule().area() == area
                                && found.recurred()
                                && new BehaviourCheck(control, List.of(), Progress.SILENT, again -> {})
                                                .replay(found, CheckRemedy::name)
                                                .verdict()
                                        == Verdict.HOLDS);
            }
        }
    }

    /** Puts other bytes of the same length in the place of some. */
    private static long swap(Proxy.Packet packet, int type, String text, String other) {
        int at = new String(packet.bytes(), StandardCharsets.ISO_8859_1).indexOf(text);
        if (packet.type() == type && at >= 0) {
            System.arraycopy(other.getBytes(StandardCharsets.ISO_8859_1), 0, packet.bytes(), at, other.length());
        }
        return 0;
    }

    /** Steps that wait for their answers have a ping between them. */
    private static void loseMixedMessages(Proxy proxy) {
        Map<Integer, Integer> lastQos = new ConcurrentHashMap<>();
        proxy.tamper(packet -> {
            int qos = packet.bytes()[0] & 6;
            if (packet.type() == Proxy.PINGREQ) {
                lastQos.remove(packet.connection());
            }
            Integer before = packet.type() == Proxy.PUBLISH ? lastQos.put(packet.connection(), qos) : null;
            return before != null && before != qos ? swap(packet, Proxy.PUBLISH, "bc/", "bc_") : 0;
        });
    }

    /** Stands before a durable Mosquitto, and drops the retained messages that come from it in the first seconds after a restart. */
    static final class ForgetfulProxy {
        private ForgetfulProxy() {}

        static String entry(Path folder) throws IOException {
            Files.writeString(
                    folder.resolve("forgetful.conf"),
                    "listener {port2} 127.0.0.1\nallow_anonymous true\nset_tcp_nodelay true\nuser {user}\npersistence true\npersistence_location {scratch}/\n");
            String script = "PATH=$PATH:/usr/sbin; \"$@\" & exec mosquitto -c \"$0\"";
            String java =
                    Path.of(System.getProperty("java.home"), "bin", "java").toString();
            String classes = Arrays.stream(System.getProperty("java.class.path").split(File.pathSeparator))
                    .map(path -> Path.of(path).toAbsolutePath().toString())
                    .collect(Collectors.joining(File.pathSeparator));
            return Suspects.entry(
                    folder,
                    Map.of(
                            "durable",
                            true,
                            "config",
                            "forgetful.conf",
                            "command",
                            List.of(
                                    "sh",
                                    "-c",
                                    script,
                                    "{config}",
                                    java,
                                    "-cp",
                                    classes,
                                    ForgetfulProxy.class.getName(),
                                    "{port}",
                                    "{port2}",
                                    "{scratch}")));
        }

        public static void main(String[] arguments) throws IOException, InterruptedException {
            boolean restarted = !Path.of(arguments[2], "started").toFile().createNewFile();
            try (Proxy proxy =
                    new Proxy(Endpoint.loopback(Integer.parseInt(arguments[1])), Integer.parseInt(arguments[0]))) {
                Countdown young = new Countdown(Duration.ofSeconds(2));
                proxy.inject(packet ->
                        restarted && !young.expired() && packet.type() == Proxy.PUBLISH && (packet.bytes()[0] & 1) == 1
                                ? Proxy.Fault.DROP
                                : 0);
                Thread.currentThread().join();
            }
        }
    }
}
