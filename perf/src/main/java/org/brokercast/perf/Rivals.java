package org.brokercast.perf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Other generators, which publish 64 bytes at QoS 1 as fast as a broker acknowledges them. */
final class Rivals {
    private static final int TSUNG_MESSAGES = 4000;
    private final Tools tools;
    private final int port;
    private final int publishers;

    /** What one run achieved. */
    record Effort(double acknowledged, double cpuSeconds) {
        double perCpuSecond() {
            return acknowledged / cpuSeconds;
        }
    }

    Rivals(Path folder, int port, int publishers) throws IOException, InterruptedException {
        this.tools = new Tools(folder);
        this.port = port;
        this.publishers = publishers;

        tools.compile("bare");
    }

    Effort bare(int inFlight, int seconds) throws IOException, InterruptedException {
        String[] figures = tools.run("./bare", "" + port, "" + publishers, "" + inFlight, "" + seconds)
                .strip()
                .split(" ", -1);
        return new Effort(Double.parseDouble(figures[0]), Double.parseDouble(figures[1]));
    }

    /** Tsung waits for each acknowledgement. A run of one message each tells what its start costs, which is left out. */
    Effort tsung() throws IOException, InterruptedException {
        Effort few = tsung(1);
        Effort many = tsung(TSUNG_MESSAGES);
        return new Effort(many.acknowledged - few.acknowledged, many.cpuSeconds - few.cpuSeconds);
    }

    private Effort tsung(int messages) throws IOException, InterruptedException {
        Files.writeString(
                tools.folder().resolve("tsung.xml"),
                Tools.resource("tsung.xml")
                        .replace("{port}", "" + port)
                        .replace("{publishers}", "" + publishers)
                        .replace("{messages}", "" + messages)
                        .replace("{payload}", "x".repeat(64)));
        // Erlang would otherwise listen on every address, and leave its name server running.
        String output = tools.run("bash", "-c", """
        export HOME=$PWD ERL_EPMD_PORT=14369 ERL_EPMD_ADDRESS=127.0.0.1
        export ERL_AFLAGS='-start_epmd false -kernel inet_dist_use_interface {127,0,0,1} +sbwt none'
        epmd & trap 'kill $!' EXIT
        rm -rf logs
        TIMEFORMAT='%U %S'
        time tsung -n -f tsung.xml -l logs start >/dev/null 2>&1
        grep mqtt_server_pubacked logs/*/tsung.log | tail -1 | awk '{print $4}'
        """);
        double[] figures = Stream.of(output.strip().split("\\s+", -1))
                .mapToDouble(Double::parseDouble)
                .toArray();
        if (figures[2] < publishers * messages) {
            throw new IOException("Tsung ended after " + figures[2] + " acknowledgements.");
        }
        return new Effort(figures[2], figures[0] + figures[1]);
    }
}
