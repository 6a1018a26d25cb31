package org.brokercast.perf;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Set;
import org.brokercast.model.Units;

/** Holds what {@code size} says of the built-in chargers against loads of as many as a limit of 20,000 open files allows. */
final class ChargersStudy implements Study {
    private static final String HEAP = "-Xmx4g";
    private static final String FLEET = " --clients 19000 --require commands.roundTrip.p99<500ms --json";
    private static final String ON_BROKER = " --broker mosquitto --profile chargers" + FLEET;
    private static final double STEP = 1.15;
    private static final int MOST_LOADS = 4;

    @Override
    public void run(Path folder, PrintStream out) throws IOException, InterruptedException {
        Path learned = folder.resolve("chargers");
        JsonNode size = json("size --budget 3m --out {}" + ON_BROKER, learned);
        Path model = learned.resolve("model.json");
        JsonNode free = json("load" + ON_BROKER);
        out.println(against(
                "memory in MB",
                size.at("/memoryBytes/value").asDouble() / (1 << 20),
                free.path("brokerMemoryBytes").asDouble() / (1 << 20)));
        out.println(roundTrip(model, 100, free));
        double said = 100 * size.at("/cores/value").asDouble();
        out.println(Units.format(
                "least cap: said %.1f %% (%.1f to %.1f); uncapped, the broker used %.1f %%",
                said,
                100 * size.at("/cores/low").asDouble(),
                100 * size.at("/cores/high").asDouble(),
                free.path("brokerCpuPercent").asDouble()));
        Set<Boolean> outcomes = new HashSet<>();
        double percent = said;
        for (int loads = 0; loads < MOST_LOADS && outcomes.size() < 2; loads++) {
            JsonNode capped = json("load --fixed-quota --cpu " + Math.round(percent) + ON_BROKER);
            out.println(roundTrip(model, Math.round(percent), capped) + "; "
                    + capped.path("verdict").asText());
            boolean holds = capped.path("verdict").asText().equals("holds");
            outcomes.add(holds);
            percent *= holds ? 1 / STEP : STEP;
        }
    }

    private static String roundTrip(Path model, long percent, JsonNode load) throws IOException, InterruptedException {
        return against(
                "p99 of the round trip in ms at " + percent + " %",
                json("forecast {} --epsilon 0.15 --cpu " + percent + FLEET, model)
                        .at("/percentiles/0/p99Ms")
                        .asDouble(),
                load.at("/streams/commands/roundTrip/p99Ms").asDouble());
    }

    private static JsonNode json(String command, Path... paths) throws IOException, InterruptedException {
        return new ObjectMapper()
                .readTree(CommandStudies.brokercast(HEAP, command, paths).output());
    }

    private static String against(String what, double said, double measured) {
        return Units.format(
                "%s: said %.1f, measured %.1f: %+.0f %%", what, said, measured, 100 * (said / measured - 1));
    }
}
