package org.brokercast.perf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.brokercast.app.Cluster;
import org.brokercast.app.Main;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Proxy;
import org.brokercast.model.Units;
import org.brokercast.model.workload.Profile;

/** Whether four workers in a cluster measure what one does, behind a proxy with a known delay. */
final class WorkerStudy {
    private static final long DELAY_MS = 20;
    private static final String LOAD =
            " --on kubernetes --image brokercast --json --publishers 40 --rate 5/s --subscribers 4 --duration 30s --workers ";

    private WorkerStudy() {}

    static void run(Path folder, PrintStream out) throws Exception {
        try (Cluster cluster = new Cluster(folder);
                Bench mosquitto = Benches.start("mosquitto", Profile.DEFAULT, folder);
                Proxy proxy = new Proxy(mosquitto.broker().endpoint())) {
            proxy.inject(packet -> DELAY_MS);
            JsonNode one = load(cluster, proxy, 1);
            out.println(line("One worker", one, one));
            out.println(line("Four", load(cluster, proxy, 4), one));
            cluster.node.setClockAhead(1, 2);
            out.println(line("Four, with one clock 2 s ahead", load(cluster, proxy, 4), one));
        }
    }

    private static JsonNode load(Cluster cluster, Proxy proxy, int workers) throws IOException {
        // A real leader is on another machine than its workers, so here it must give way to them.
        List<String> command = new ArrayList<>(List.of(
                "nice",
                "-n",
                "19",
                System.getProperty("java.home") + "/bin/java",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        command.addAll(List.of(("load --broker " + proxy.url() + LOAD + workers).split(" ", -1)));
        ProcessBuilder builder = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.DISCARD);
        builder.environment().putAll(cluster.environment());
        return new ObjectMapper().readTree(builder.start().getInputStream());
    }

    private static String line(String label, JsonNode load, JsonNode one) {
        Function<String, String> against = field -> Units.format(
                "%.2f ms (%.3f of one's)",
                load.at(field).asDouble(),
                load.at(field).asDouble() / one.at(field).asDouble());
        return Units.format(
                "%s: %s sent, %s delivered, %s lost; p50 %s, p99 %s; clocks %.0f ms apart, bound %.1f ms",
                label,
                load.path("sent"),
                load.path("delivered"),
                load.path("lost"),
                against.apply("/delivery/p50Ms"),
                against.apply("/delivery/p99Ms"),
                load.at("/workers/clockOffsetMs").asDouble(),
                load.at("/workers/clockBoundMs").asDouble());
    }
}
