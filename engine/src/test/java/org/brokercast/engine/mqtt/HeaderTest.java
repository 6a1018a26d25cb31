package org.brokercast.engine.mqtt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import javax.net.ServerSocketFactory;
import javax.net.ssl.SSLContext;
import org.brokercast.engine.Keys;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class HeaderTest {
    private static final Map<String, Object> TOKEN = Map.of("headerEnv", Map.of("Authorization", "TOKEN"));

    @TempDir
    Path folder;

    private static Access access(Map<String, Object> keys, String token) {
        return BrokerEntry.resolve("ws://localhost", keys, Map.of("TOKEN", token))
                .access();
    }

    @ParameterizedTest
    @CsvSource({"ws,NETTY", "ws,PAHO", "wss,NETTY", "wss,PAHO"})
    void theOpeningRequestCarriesThem(String scheme, Driver driver) throws Exception {
        Path file = Files.writeString(
                folder.resolve("headers"), "# ours\r\nX-Key:  a:b \r\n\r\nOrigin: https://lab.example\r\n");
        Access access = access(
                Map.of("headerEnv", Map.of("Authorization", "TOKEN"), "headersFile", file.toString()),
                "Bearer s3cr3t==\n");
        ServerSocketFactory sockets = ServerSocketFactory.getDefault();
        if (scheme.equals("wss")) {
            Keys keys = Keys.in(folder);
            SSLContext tls = SSLContext.getInstance("TLS");
            tls.init(
                    KeyRing.client(keys.file("server.pem"), keys.file("server.key"), null, "")
                            .getKeyManagers(),
                    null,
                    null);
            sockets = tls.getServerSocketFactory();
            access = access.withCaFile(keys.file("ca.pem"));
        }
        try (ServerSocket server = sockets.createServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Dialer dialer = new Dialer(
                        Endpoint.parse(scheme + "://localhost:" + server.getLocalPort()),
                        Protocol.V5,
                        access,
                        driver)) {
            CompletableFuture<List<String>> request = CompletableFuture.supplyAsync(() -> refuseOne(server));
            Connection.Listener deaf = (Connection.Listener) Proxy.newProxyInstance(
                    getClass().getClassLoader(),
                    new Class<?>[] {Connection.Listener.class},
                    (listener, method, arguments) -> null);
            if (dialer.library(Device.plain("a", Optional.empty(), 60), Connection.Start.PURGE, dialer.thread(), deaf)
                    .isEmpty()) {
                assertThat(dialer.probe(Duration.ofSeconds(30)).orElseThrow().message())
                        .contains("401", Access.HEADERS)
                        .doesNotContain("s3cr3t");
            }

            assertThat(request.get())
                    .contains("Authorization: Bearer s3cr3t==", "X-Key: a:b")
                    .filteredOn(line -> line.matches("(?i)origin:.*"))
                    .containsExactly("Origin: https://lab.example");
        }
    }

    private static List<String> refuseOne(ServerSocket server) {
        try (Socket client = server.accept()) {
            List<String> lines = new BufferedReader(
                            new InputStreamReader(client.getInputStream(), StandardCharsets.ISO_8859_1))
                    .lines()
                    .takeWhile(line -> !line.isEmpty())
                    .toList();
            client.getOutputStream()
                    .write("HTTP/1.1 401 Unauthorized\r\nContent-Length: 0\r\n\r\n".getBytes(StandardCharsets.UTF_8));
            return lines;
        } catch (IOException e) {
            throw new IllegalStateException(e);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"s3cr3t\r\nX-More: 1", "s3cr3t\nmore", "s3cr3t\0", "s3cr3t\u010a", " "})
    void aValueIsOneLineOfText(String value) {
        assertThatThrownBy(() -> access(TOKEN, value))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("Authorization")
                .hasMessageNotContaining("s3cr3t");
    }

    @ParameterizedTest
    @CsvSource({
        "Bearer s3cr3t, line 2: expected Name: value",
        "Bearer s3cr3t: x, line 2: A header's name",
        "Sec-WebSocket-Key: s3cr3t, sets Sec-WebSocket-Key itself",
        "x-key: s3cr3t, given twice"
    })
    void aBadLineIsNotQuoted(String line, String words) throws IOException {
        Path file = Files.writeString(folder.resolve("headers"), "X-Key: s3cr3t\n" + line);

        assertThatThrownBy(() -> access(Map.of("headersFile", file.toString()), ""))
                .hasMessageContaining(words)
                .hasMessageNotContaining("s3cr3t");
    }

    @Test
    void theyAreRefusedWithoutAWebSocket() {
        assertThatThrownBy(() -> access(TOKEN, "s3cr3t").transport(Endpoint.parse("mqtt://localhost")))
                .hasMessageContaining("Headers are for a WebSocket");
    }

    @Test
    void secretsReachAChildProcessAndNoTextForm() throws IOException {
        Access access = access(TOKEN, "s3cr3t").withKeyPassword(new Secret("s3cr3t", "a test"));

        assertThat(access.toString()).doesNotContain("s3cr3t");
        assertThat(new ObjectMapper().readValue(Documents.toJson(access), Access.class))
                .isEqualTo(access);
    }
}
