package org.brokercast.engine.listen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.Budget;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.capture.Capture;
import org.junit.jupiter.api.Test;

class ListeningTest {
    /** Serves one connection: it answers the client's first packets as told, and returns all of them in hex. */
    private static List<String> serve(ServerSocket server, String... answers) throws IOException {
        List<String> packets = new ArrayList<>();
        try (Socket socket = server.accept()) {
            InputStream in = socket.getInputStream();
            for (int type = in.read(); type >= 0; type = in.read()) {
                packets.add(
                        HexFormat.of().toHexDigits((byte) type) + HexFormat.of().formatHex(in.readNBytes(in.read())));
                if (packets.size() <= answers.length) {
                    socket.getOutputStream().write(HexFormat.of().parseHex(answers[packets.size() - 1]));
                }
            }
        }
        return packets;
    }

    private static FutureTask<List<String>> start(Callable<List<String>> broker) {
        FutureTask<List<String>> task = new FutureTask<>(broker);
        new Thread(task).start();
        return task;
    }

    private static Capture listen(ServerSocket server) {
        return Listening.run(
                Endpoint.loopback(server.getLocalPort()),
                Access.OPEN,
                Duration.ofMillis(200),
                Budget.unlimited(),
                Progress.SILENT);
    }

    @Test
    void fallsBackToTheOlderProtocolAndOnlyListens() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 2, InetAddress.getByName("127.0.0.1"))) {
            FutureTask<List<String>> packets = start(() -> {
                try (Socket refused = server.accept()) {
                    refused.getInputStream().skipNBytes(1);
                    refused.getInputStream().skipNBytes(refused.getInputStream().read());
                    refused.getOutputStream().write(HexFormat.of().parseHex("20020001"));
                }
                return serve(server, "20020000", "9003000101" + "3206000161000778");
            });

            assertThat(listen(server).messages()).isEqualTo(1);
            assertThat(packets.get().get(0)).as("a clean session of 3.1.1").startsWith("1000044d5154540402");
            assertThat(packets.get().stream().skip(1))
                    .as("SUBSCRIBE, PUBACK and DISCONNECT")
                    .containsExactly("82000100012302", "400007", "e0");
        }
    }

    @Test
    void aRefusedSubscriptionNamesTheRemedy() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 2, InetAddress.getByName("127.0.0.1"))) {
            FutureTask<List<String>> packets = start(() -> serve(server, "2003000000", "900400010087"));

            assertThatThrownBy(() -> listen(server))
                    .isInstanceOf(MachineException.class)
                    .hasMessageContainingAll("refused the subscription", "topic-prefix");
            assertThat(packets.get()).hasSize(2);
        }
    }
}
