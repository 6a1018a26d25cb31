package org.brokercast.bench;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketException;
import java.util.HexFormat;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.session.Answer;
import org.brokercast.model.workload.MessageForm;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A socket that accepts a connection as a broker does, and then sends what no broker should. It reads nothing. */
@Timeout(60)
class UnrulyBrokerTest {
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
        CompletableFuture<Failure> failure = new CompletableFuture<>();
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Dialer dialer = new Dialer(
                        Endpoint.loopback(server.getLocalPort()), Protocol.V311, Access.OPEN, Driver.NETTY)) {
            dialer.thread()
                    .execute(() -> dialer.connect(
                            new Device(0, "c", Optional.empty(), null, 0, null, MessageForm.PLAIN),
                            Connection.Start.PURGE,
                            new Connection.Listener() {
                                @Override
                                public void answered(Answer answer) {}

                                @Override
                                public void failed(Failure why) {
                                    failure.complete(why);
                                }

                                @Override
                                public void received(Connection.Message message) {}
                            }));
            try (Socket client = server.accept()) {
                client.getOutputStream().write(new byte[] {0x20, 2, 0, 0});
                do {
                    client.getOutputStream().write(bytes);
                } while (endless && !failure.isDone());
                failure.join();
            } catch (SocketException hungUp) {
                assertThat(endless).isTrue();
            }

            assertThat(failure.get().message()).contains(cause);
            assertThat(failure.get().kind()).isEqualTo(Failure.Kind.BROKER);
        }
    }
}
