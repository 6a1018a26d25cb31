package org.brokercast.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.brokercast.bench.load.SimulatedLoad;
import org.brokercast.engine.Benches;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.drive.LoadLoops;
import org.brokercast.engine.drive.SharedState;
import org.brokercast.engine.drive.ThisMachine;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.run.CaseRun;
import org.brokercast.engine.run.Watcher;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Row;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A socket that accepts a connection as a broker does, and then sends what no broker should. It reads nothing. */
@Timeout(60)
class UnrulyBrokerTest {
    private static final Broker NOWHERE =
            Benches.spec("mqtt://127.0.0.1:1").start(Cap.NONE, Path.of(""), Progress.SILENT);

    /** Its one client connects at once, and then has nothing to do for long. */
    private static final Case IDLE = new Case(
            0, Role.TRAIN, 1, SimulatedLoad.profile("{stay: true, think: 60s..60s, connectRate: 1/s}"), 1000, null);

    @ParameterizedTest
    @CsvSource({
        "f0 00,                   false, not valid MQTT",
        "30 ffffffff7f,           false, not valid MQTT",
        "30 ffffff7f 0001 61,     true,  not valid MQTT",
        "40 02 0001,              false, unasked-for PUBACK",
        "20 02 0000,              false, unasked-for CONNACK",
        "32 05 0001 61 0001,      true,  does not read"
    })
    void theConnectionFailsWithTheCause(String hex, boolean endless, String cause) throws Exception {
        byte[] bytes = HexFormat.of().parseHex(hex.replace(" ", "").repeat(endless ? 10_000 : 1));
        CompletableFuture<Row> failure = new CompletableFuture<>();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Dialer dialer = new Dialer(
                        Endpoint.loopback(server.getLocalPort()), Protocol.V311, Access.OPEN, Driver.NETTY)) {
            SharedState shared = SharedState.ofCase(
                    LoadPlan.led(IDLE.roster(), Duration.ofMinutes(1), 1),
                    new ThisMachine(NOWHERE, dialer),
                    System.nanoTime());
            CompletableFuture<?> run =
                    CompletableFuture.runAsync(() -> recordFailure(shared, failure), task -> new Thread(task).start());
            try (Socket client = server.accept()) {
                server.close();
                client.getOutputStream().write(new byte[] {0x20, 2, 0, 0});
                do {
                    client.getOutputStream().write(bytes);
                } while (endless && !failure.isDone());
                failure.join();
            } catch (SocketException hungUp) {
                assertThat(endless).isTrue();
            }

            assertThat(failure.get().outcome().message()).contains(cause);
            assertThat(failure.get().outcome().refused()).isTrue();
            shared.stop.complete("enough");
            run.exceptionally(stopped -> null).join();
        }
    }

    private static void recordFailure(SharedState shared, CompletableFuture<Row> failure) {
        Watcher watcher = new Watcher() {
            @Override
            public void row(Row row) {
                if (!row.outcome().success()) {
                    failure.complete(row);
                }
            }
        };
        try (LoadLoops loops = new LoadLoops(shared)) {
            new CaseRun(IDLE, shared, loops, watcher, new LoadWatcher() {}, new AtomicLong()).run(() -> {});
        }
    }
}
