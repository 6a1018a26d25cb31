package org.brokercast.perf;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.math3.stat.descriptive.DescriptiveStatistics;
import org.brokercast.model.Units;

/** How well {@code load --find-max} repeats, on Mosquitto under a cap of 10 %. */
final class FindMaxStudy {
    private static final int RUNS = 10;

    private FindMaxStudy() {}

    static void run(Path folder, PrintStream out) throws IOException, InterruptedException {
        Path profile = Files.writeString(folder.resolve("fleet.yaml"), SizingStudy.TELEMETRY);
        DescriptiveStatistics clients = new DescriptiveStatistics();
        for (int run = 0; run < RUNS; run++) {
            var search = CommandStudies.brokercast(
                    "-Xmx4g",
                    "load --json --broker mosquitto --cpu 10 --profile {} --clients 200 --find-max clients --require p99<50ms",
                    profile);
            int found = new ObjectMapper()
                    .readTree(search.output())
                    .path("maxClients")
                    .asInt();
            clients.addValue(found);
            out.println(Units.format("%d clients, in %.0f s", found, search.seconds()));
        }
        out.println(Units.format(
                "The largest is %.1f %% above the least, and the median is %.0f",
                100 * (clients.getMax() / clients.getMin() - 1), clients.getPercentile(50)));
    }
}
