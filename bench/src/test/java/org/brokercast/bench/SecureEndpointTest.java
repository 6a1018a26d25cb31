package org.brokercast.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Keys;
import org.brokercast.engine.Needs;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Weights;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** One real Mosquitto with a listener for each way in. Its ACL allows the topics below {@code lab/} alone. */
@Timeout(120)
class SecureEndpointTest {
    private static final Profile QUICK = Benches.profile(20, Weights.DEFAULT, 2, 1, 10);
    private static final Map<String, Integer> PORTS = new HashMap<>();

    private static Path home;
    private static Bench broker;

    @TempDir
    Path folder;

    @BeforeAll
    static void startBroker(@TempDir Path temporary) throws IOException, InterruptedException {
        Needs.program("mosquitto");
        Needs.program("openssl");
        home = temporary;
        for (String name : List.of("ca", "stranger", "server", "client")) {
            String signer = name.matches("server|client")
                    ? " -CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=DNS:localhost"
                    : "";
            run(("openssl req -x509 -newkey rsa:2048 -nodes -days 2 -subj /CN=" + name + " -keyout " + name
                            + ".key -out " + name + ".pem" + signer)
                    .split(" "));
        }
        new Keys(home)
                .run("openssl pkcs12 -export -in client.pem -inkey client.key -passout pass:s3cr3t -out client.p12"
                        + " && openssl pkcs12 -export -legacy -in client.pem -inkey client.key -passout pass:s3cr3t -out old.pfx"
                        + " && openssl rsa -in client.key -traditional -aes256 -passout pass:s3cr3t -out locked.key"
                        + " && openssl pkcs12 -export -nokeys -in ca.pem -passout pass:s3cr3t -out ca.p12");
        Files.writeString(home.resolve("unlock"), "s3cr3t\r\n");
        Files.writeString(
                home.resolve("logins"), "# the fleet\r\nfirst:" + Benches.PASSWORD + "\r\n\r\nsecond:other\r\n");
        Files.writeString(home.resolve("password"), Benches.PASSWORD + "\n");
        run("mosquitto_passwd", "-c", "-b", "users", "first", Benches.PASSWORD);
        run("mosquitto_passwd", "-b", "users", "second", "other");
        Files.writeString(home.resolve("acl"), "pattern readwrite lab/#\n");
        String tls = "cafile ca.pem\ncertfile server.pem\nkeyfile server.key\n";
        String config = "user " + System.getProperty("user.name")
                + "\npassword_file users\nacl_file acl\nset_tcp_nodelay true\nlistener {port} {bind}\n"
                + listener("mqtts", tls)
                + listener("mutual", tls + "require_certificate true\n")
                + listener("ws", "protocol websockets\nsocket_domain ipv4\n")
                + listener("wss", "protocol websockets\nsocket_domain ipv4\n" + tls);
        Map<String, Object> keys = keys(Map.of(
                "config",
                Files.writeString(home.resolve("mosquitto.conf"), config).toString()));
        keys.remove("caFile");
        broker = Benches.start("mosquitto", keys, Benches.settings(Driver.NETTY, QUICK), home);
    }

    @AfterAll
    static void stopBroker() {
        if (broker != null) {
            broker.close();
        }
    }

    @ParameterizedTest
    @CsvSource({"mqtts,NETTY", "mutual,NETTY", "ws,NETTY", "wss,NETTY", "mutual,PAHO", "wss,PAHO"})
    void recordsThroughEveryKindOfListenerAndKeepsNoSecret(String listener, Driver driver) throws IOException {
        Map<String, Object> keys = keys(
                listener.equals("mutual")
                        ? Map.of("certFile", file("client.pem"), "keyFile", file("client.key"))
                        : Map.of());
        keys.compute("caFile", (key, ca) -> listener.equals("ws") ? null : ca);
        if (listener.startsWith("ws")) {
            keys.put("headerEnv", Map.of("Authorization", "PASSWORD"));
        }

        assertRecords(url(listener, "localhost"), keys, driver);
    }

    @ParameterizedTest
    @CsvSource({"client.p12,,NETTY", "old.pfx,,PAHO", "client.pem,locked.key,NETTY"})
    void recordsWithKeysThatAPasswordProtects(String cert, @Nullable String key, Driver driver) throws IOException {
        Map<String, Object> keys = keys(Map.of(
                "certFile", file(cert),
                "keyPasswordFile", file("unlock"),
                "caFile", file("ca.p12"),
                "caPasswordFile", file("unlock")));
        if (key != null) {
            keys.put("keyFile", file(key));
        }

        assertRecords("ssl://localhost:" + PORTS.get("mutual"), keys, driver);
    }

    @Test
    void aStoreThatDoesNotOpenIsRefusedWithTheEntry() {
        Map<String, String> environment = Map.of("WRONG", "guess");

        assertThatThrownBy(() -> BrokerEntry.resolve(
                        url("mutual", "localhost"),
                        Map.of("certFile", file("client.p12"), "keyPasswordEnv", "WRONG"),
                        environment))
                .hasMessageContainingAll("client.p12 does not open", "variable WRONG", Access.KEY_PASSWORD)
                .hasMessageNotContaining("guess");
        assertThatThrownBy(() ->
                        BrokerEntry.resolve(url("mutual", "localhost"), Map.of("caFile", file("ca.p12")), environment))
                .hasMessageContainingAll("ca.p12 needs a password", Access.CA_PASSWORD);
    }

    @ParameterizedTest
    @EnumSource(Driver.class)
    void eachClientMayHaveAStoreOfItsOwn(Driver driver) throws IOException {
        for (int client = 0; client < 2; client++) {
            Files.copy(home.resolve("client.p12"), folder.resolve("m-" + client + ".p12"));
        }
        Files.copy(home.resolve("unlock"), folder.resolve("unlock"));
        String url = url("mutual", "localhost");
        Profile locked = Profile.read(
                Files.writeString(folder.resolve("p.yaml"), "{think: 0..20ms, identity: {cert: 'm-{client}.p12'}}"));
        Profile unlocked = Profile.read(Files.writeString(
                folder.resolve("p.yaml"),
                "{think: 0..20ms, identity: {cert: 'm-{client}.p12', keyPasswordFile: unlock}}"));

        assertThatThrownBy(() -> Benches.start(url, keys(Map.of()), Benches.settings(driver, locked), folder))
                .hasMessageContainingAll("m-0.p12 needs a password", "the profile's identity");
        Benches.start(url, keys(Map.of("keyPasswordFile", file("unlock"))), Benches.settings(driver, locked), folder)
                .close();
        try (Bench bench = Benches.start(url, keys(Map.of()), Benches.settings(driver, unlocked), folder)) {
            assertThat(Benches.rows(Recordings.record(bench, 2, 1, folder.resolve("out"))))
                    .isNotEmpty()
                    .allMatch(row -> row.outcome().success());
        }
    }

    private void assertRecords(String url, Map<String, Object> keys, Driver driver) throws IOException {
        try (Bench bench = Benches.start(url, keys, Benches.settings(driver, QUICK), folder)) {
            assertThat(Benches.rows(Recordings.record(bench, 3, 1.5, folder)))
                    .allMatch(row -> row.outcome().success())
                    .anyMatch(row -> row.outcome().receivers() > 0);
        }
        try (Stream<Path> files = Files.list(folder)) {
            assertThat(files)
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content().doesNotContain("s3cr3t"));
        }
    }

    @Test
    void theHandshakeNamesTheProtocolThatWasAskedFor() throws IOException {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Dialer dialer = new Dialer(
                        Endpoint.parse("mqtts://localhost:" + server.getLocalPort()),
                        Protocol.V5,
                        BrokerEntry.resolve("mqtts://localhost", Map.of("alpn", "x-amzn-mqtt-ca"), Map.of())
                                .access(),
                        Driver.NETTY)) {
            CompletableFuture.runAsync(() -> dialer.probe(Duration.ofSeconds(60)));
            try (Socket client = server.accept()) {
                DataInputStream in = new DataInputStream(client.getInputStream());
                in.skipNBytes(3);
                assertThat(new String(in.readNBytes(in.readUnsignedShort()), StandardCharsets.ISO_8859_1))
                        .contains("x-amzn-mqtt-ca");
            }
        }
    }

    @Test
    void everyClientIdThatIsMadeUpHasThePrefix() throws IOException {
        int before = Files.readAllLines(home.resolve("broker.log")).size();
        try (Bench bench = Benches.start(
                url("mqtts", "localhost"),
                keys(Map.of("clientIdPrefix", "lab-", "alpn", "mqtt")),
                Benches.settings(Driver.NETTY, QUICK),
                folder)) {
            Recordings.record(bench, 2, 1, folder);
        }

        assertThat(Files.readAllLines(home.resolve("broker.log")).stream()
                        .skip(before)
                        .filter(line -> line.contains("New client connected")))
                .hasSizeGreaterThan(4)
                .allMatch(line -> line.contains(" as lab-bc"));
    }

    @Test
    void eachClientLogsInWithItsOwnPair() {
        Map<String, Object> keys = Map.of("loginsFile", file("logins"), "topicPrefix", "lab/");
        try (Bench bench = Benches.start(
                broker.broker().endpoint().toString(), keys, Benches.settings(Driver.NETTY, QUICK), folder)) {
            assertThat(Benches.rows(Recordings.record(bench, 2, 1, folder)))
                    .allMatch(row -> row.outcome().success());
        }
        assertThat(home.resolve("broker.log")).content().contains("u'first'", "u'second'");
    }

    @Test
    void aWrongPasswordFurtherDownTheListIsNotTheBrokersFailure() throws IOException {
        Path logins = Files.writeString(folder.resolve("logins"), "second:other\nfirst:guess\n");
        Map<String, Object> keys = Map.of("loginsFile", logins.toString(), "topicPrefix", "lab/");
        try (Bench bench = Benches.start(
                broker.broker().endpoint().toString(), keys, Benches.settings(Driver.NETTY, QUICK), folder)) {
            assertThatThrownBy(() -> Recordings.record(bench, 2, 1, folder))
                    .hasMessageContaining("login number 2, login refused");
        }
    }

    @Test
    void aPasswordMayComeFromAFile() {
        Map<String, Object> keys = Map.of("username", "first", "passwordFile", file("password"), "topicPrefix", "lab");
        try (Bench bench = Benches.start(
                broker.broker().endpoint().toString(), keys, Benches.settings(Driver.NETTY, QUICK), folder)) {
            assertThat(bench.settings().access().toString()).contains("lab/").doesNotContain("s3cr3t");
        }
    }

    @ParameterizedTest
    @EnumSource(Protocol.class)
    void eachRefusalHasItsOwnMessage(Protocol protocol) {
        String secure = url("mqtts", "localhost");

        assertRefused(secure, protocol, Map.of("passwordEnv", "WRONG"), "Check the username and password");
        assertRefused(secure, protocol, Map.of("caFile", file("stranger.pem")), "certificate is not trusted");
        assertRefused(url("mqtts", "127.0.0.1"), protocol, Map.of(), "not valid for this host");
        assertRefused(url("mutual", "localhost"), protocol, Map.of(), "client certificate");
        assertRefused(secure, protocol, Map.of("topicPrefix", "elsewhere"), "topic denied");
    }

    private void assertRefused(String url, Protocol protocol, Map<String, Object> changes, String words) {
        assertThatThrownBy(() -> Benches.start(
                        url, keys(changes), Benches.settings(Cap.NONE, protocol, QUICK, Duration.ofSeconds(3)), folder))
                .isInstanceOf(MachineException.class)
                .hasMessageContaining(words);
    }

    private static Map<String, Object> keys(Map<String, Object> changes) {
        Map<String, Object> keys = new HashMap<>(
                Map.of("username", "first", "passwordEnv", "PASSWORD", "caFile", file("ca.pem"), "topicPrefix", "lab"));
        keys.putAll(changes);
        return keys;
    }

    private static String url(String listener, String host) {
        return listener.replace("mutual", "mqtts") + "://" + host + ":" + PORTS.get(listener);
    }

    private static String file(String name) {
        return home.resolve(name).toString();
    }

    private static String listener(String name, String settings) throws IOException {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            PORTS.put(name, free.getLocalPort());
            return "listener " + free.getLocalPort() + " 127.0.0.1\n" + settings;
        }
    }

    private static void run(String... command) throws IOException, InterruptedException {
        Process process = new ProcessBuilder(command)
                .directory(home.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8);
        assertThat(process.waitFor()).as(output).isZero();
    }
}
