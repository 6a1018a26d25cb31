package org.brokercast.engine.mqtt;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.brokercast.engine.Needs;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A cluster on loopback: two nodes that listen, and a third address whose port is held and accepts nothing. */
@Timeout(60)
class AddressesTest {
    private final List<ServerSocket> nodes = new ArrayList<>();
    private final Socket down = new Socket();
    private Endpoint endpoint;

    @BeforeEach
    void listen() throws IOException {
        Needs.that(System.getProperty("os.name").equals("Linux"), "only Linux has several addresses on loopback");
        nodes.add(new ServerSocket(0, 50, address(2)));
        int port = nodes.get(0).getLocalPort();
        nodes.add(new ServerSocket(port, 50, address(3)));
        down.bind(new InetSocketAddress(address(4), port));
        endpoint = Endpoint.parse("mqtt://localhost:" + port);
    }

    @AfterEach
    void close() throws IOException {
        down.close();
        for (ServerSocket node : nodes) {
            node.close();
        }
    }

    private static InetAddress address(int last) throws UnknownHostException {
        return InetAddress.getByName("127.0.0." + last);
    }

    @Test
    void clientsTakeTurnsAtTheAddressesThatAnswer() throws IOException {
        InetAddress[] cluster = {address(4), address(2), address(3)};
        try (Dialer dialer = new Dialer(endpoint, Protocol.V5, Access.OPEN, Driver.NETTY, host -> cluster)) {
            for (int client = 0; client < 6; client++) {
                dialer.probe(Duration.ofMillis(client == 0 ? 1500 : 300));
            }

            assertThat(dialer.addressesLeftOut()).containsExactly("127.0.0.4");
            // Each node has three clients, after the connection that found it to be there.
            for (ServerSocket node : nodes) {
                node.setSoTimeout(10_000);
                for (int connection = 0; connection < 4; connection++) {
                    node.accept().close();
                }
            }
        }
    }

    @Test
    void aHostThatMovesIsFollowedAndALookUpThatFailsChangesNothing() throws IOException {
        AtomicReference<InetAddress> now = new AtomicReference<>(address(2));
        Addresses addresses = new Addresses(
                endpoint,
                host -> {
                    if (now.get() == null) {
                        throw new UnknownHostException(host);
                    }
                    return new InetAddress[] {now.get(), InetAddress.getByName("::1")};
                },
                Runnable::run);

        for (InetAddress next : new InetAddress[] {address(3), null}) {
            now.set(next);
            addresses.renew();
            assertThat(Stream.generate(() -> addresses.next().getAddress()).limit(4))
                    .containsOnly(address(3));
        }
    }
}
