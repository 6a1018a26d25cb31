package org.brokercast.app.run;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.brokercast.app.campaign.CellSteps;
import org.brokercast.app.campaign.RequirementEntry;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of {@code run} that say how brokers are compared. */
final class RivalOptions {
    @Option(
            names = "--measure-only",
            description =
                    "Rank the brokers by what is measured under one load, and skip their capacities and forecasts. That takes about a fifth of the time.")
    boolean measureOnly;

    @Option(
            names = "--clients",
            paramLabel = "N",
            description = "The clients with which the brokers are compared (default: 20).")
    @Nullable
    Integer clients;

    @Option(
            names = "--duration",
            paramLabel = "TIME",
            description =
                    "How long each of those runs measures (default: until each p99 has enough samples, within 30s to 60s, or 10s to 30s with --measure-only).")
    @Nullable
    Duration duration;

    @Option(
            names = "--repeats",
            paramLabel = "N",
            description = "How often each broker is measured (default: 3, and up to 5 while the ranking is open).")
    @Nullable
    Integer repeats;

    @Option(
            names = "--check",
            description = "Also check each broker against the basics of the MQTT standard, for a minute each.")
    boolean check;

    @Option(
            names = "--one-at-a-time",
            description = "Start each broker anew for each run, and never two at once. That takes many times as long.")
    boolean oneAtATime;

    boolean any() {
        return measureOnly || check || oneAtATime || clients != null || duration != null || repeats != null;
    }

    CellSteps.@Nullable RankText rank() {
        return clients == null && duration == null ? null : new CellSteps.RankText(clients, null, null, duration, null);
    }

    /** The requirements that take the place of a campaign's own, if there are rules. */
    @Nullable
    List<RequirementEntry> requirements(List<String> rules) {
        InputException.require(
                rules.isEmpty() || clients != null,
                "Say with how many clients --require must hold, as with --clients 100.");
        return rules.isEmpty()
                ? null
                : List.of(new RequirementEntry(Objects.requireNonNull(clients), null, null, null, null, null, rules));
    }
}
