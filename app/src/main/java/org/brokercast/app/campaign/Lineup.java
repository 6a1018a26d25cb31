package org.brokercast.app.campaign;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;

/** A checked campaign, with the means to start each of its brokers. */
public record Lineup(Campaign campaign, Map<String, BrokerEntry.Resolved> brokers) {
    private static final int MOST_NAME_CHARACTERS = 200;

    /** About how long a broker takes to start, to reach a flat cost and to stop. */
    private static final Duration LEAST_START = Duration.ofSeconds(8);

    static final Duration CAPACITY_SEARCH = Duration.ofSeconds(10);

    /** Checks everything, and starts nothing. A broker that is listed twice gets a number. */
    public static Lineup of(CampaignText text, Source source) {
        Map<String, BrokerEntry.Resolved> brokers = new LinkedHashMap<>();
        List<BrokerEntry> shown = new ArrayList<>();
        for (BrokerEntry entry : source.at("/brokers", text::entries)) {
            BrokerEntry.Resolved broker = source.at(
                    "/brokers/" + shown.size(),
                    () -> named(entry.resolve(source.folder(), source.keys(), source.environment())));
            String name = broker.spec().name();
            for (int twin = 2; brokers.containsKey(name); twin++) {
                name = broker.spec().name() + " (" + twin + ")";
            }
            brokers.put(name, broker);
            shown.add(broker.entry().shownAs(name));
        }
        Campaign campaign = text.complete(
                source, shown, BrokerSpec.spokenByAll(brokers.values().stream().map(BrokerEntry.Resolved::spec)));
        brokers.values().forEach(broker -> broker.spec().admit(campaign.profile()));
        return new Lineup(campaign, brokers);
    }

    private static BrokerEntry.Resolved named(BrokerEntry.Resolved broker) {
        String name = broker.spec().name();
        if (name.isBlank()
                || name.length() > MOST_NAME_CHARACTERS
                || !name.matches("[^\\p{Cc}\\p{Cs}\\p{Cn}\\p{Zl}\\p{Zp}]*")) {
            throw new InputException("a broker's name is one line of 1 to " + MOST_NAME_CHARACTERS
                    + " characters. Give it another 'name'.");
        }
        return broker;
    }

    public BrokerEntry.Resolved broker(Cell cell) {
        return Objects.requireNonNull(brokers.get(cell.broker()));
    }

    /** What would keep a cell from running on this machine. Starts no broker. */
    public Optional<String> obstacle(Cell cell) {
        try {
            broker(cell).spec().tryOut(cell.cap());
            return Optional.empty();
        } catch (MachineException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** About how long cells take, if their requirements hold and their forecasts take the whole test. */
    public Duration expectedTime(List<Cell> cells) {
        return cells.stream().map(this::expectedTime).reduce(Duration.ZERO, Duration::plus);
    }

    private Duration expectedTime(Cell cell) {
        Duration tests =
                campaign.requirements().stream().map(campaign::usualTimeOf).reduce(Duration.ZERO, Duration::plus);
        return Stream.of(
                        LEAST_START,
                        Collections.min(
                                List.of(campaign.warmup(), broker(cell).spec().leastWarmup())),
                        campaign.rank() == null
                                ? Duration.ZERO
                                : campaign.rank().duration(),
                        campaign.measuresOnly() ? CellRun.LEAST_IDLE : forecastingTime(),
                        tests.dividedBy(campaign.repeats()))
                .reduce(Duration.ZERO, Duration::plus);
    }

    private Duration forecastingTime() {
        return campaign.record()
                .toPlan()
                .expectedTime()
                .plus(campaign.train().budget())
                .plus(campaign.forecast().budget())
                .plus(CAPACITY_SEARCH)
                .plus(campaign.forecast().test());
    }
}
