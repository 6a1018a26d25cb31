package org.brokercast.app.campaign;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;

/** A checked campaign, with the means to start each of its brokers. */
public record Lineup(Campaign campaign, Map<String, BrokerEntry.Resolved> brokers) {
    private static final int MOST_NAME_CHARACTERS = 200;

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
}
