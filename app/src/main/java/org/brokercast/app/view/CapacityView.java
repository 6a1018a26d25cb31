package org.brokercast.app.view;

import java.util.Comparator;
import java.util.List;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Section;
import org.brokercast.app.render.Table;
import org.brokercast.bench.record.SeenCapacity;
import org.brokercast.model.Units;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Capacity;
import org.jspecify.annotations.Nullable;

/** A capacity in words: as it was forecast, and as it was then seen on the broker. */
public record CapacityView(BrokerInfo broker, Cap cap, Profile profile, SeenCapacity.Requirement requirement) {
    public PlainAnswer forecast(Capacity capacity) {
        return simulated(capacity).but(habits());
    }

    private PlainAnswer simulated(Capacity capacity) {
        return new PlainAnswer(
                capacity.clients() == 0
                        ? none("is forecast to miss")
                        : serves(
                                "is forecast to serve "
                                        + (capacity.bounded() || capacity.clients() < capacity.high()
                                                ? "about "
                                                : "at least "),
                                capacity.clients()),
                "This is a simulation, and was not tried on the broker. Nine times in ten, the true number lies between "
                        + capacity.low() + " and " + capacity.high() + (capacity.bounded() ? "." : " or more."),
                "");
    }

    public PlainAnswer confirmed(@Nullable Capacity forecast, SeenCapacity seen) {
        return tried(forecast, seen).but(habits());
    }

    private PlainAnswer tried(@Nullable Capacity forecast, SeenCapacity seen) {
        if (seen.steps().isEmpty()) {
            return forecast == null
                    ? new PlainAnswer(
                            "No capacity was found.", "The time or the machine allowed no try on the broker.", "")
                    : simulated(forecast).but("The time or the machine allowed no try on the broker.");
        }
        String expected = forecast == null ? "" : " The forecast was " + forecast.clients() + ".";
        if (seen.measured() != null) {
            return new PlainAnswer(
                    serves("serves about ", seen.measured()),
                    "Confirmed on the broker, in " + seen.steps().size() + " short runs"
                            + (seen.measuredLow() > 0
                                    ? "; those with up to " + seen.measuredLow() + " clients met this"
                                    : "")
                            + (seen.measuredHigh() == null
                                    ? "."
                                    : "; those with " + seen.measuredHigh() + " or more missed it.")
                            + expected,
                    "");
        }
        return seen.measuredHigh() == null
                ? new PlainAnswer(
                        serves("serves at least ", seen.measuredLow()),
                        "Confirmed on the broker. No run missed this, so its limit is higher." + expected,
                        "")
                : new PlainAnswer(
                        seen.measuredHigh() <= profile.leastClients()
                                ? none("misses")
                                : serves("serves fewer than ", seen.measuredHigh()),
                        "No run on the broker met this, and the smallest had "
                                + Units.counted(seen.measuredHigh(), "client") + "." + expected,
                        "");
    }

    /** The runs on the broker, by their clients; no section where there was none. */
    public static List<Section> tries(SeenCapacity seen) {
        Table table = new Table("clients tried", "in time", "requirement");
        seen.steps().stream()
                .sorted(Comparator.comparingInt(SeenCapacity.Step::clients))
                .forEach(step -> table.add(step.clients(), Units.percent(step.share()), step.met() ? "met" : "missed"));
        return seen.steps().isEmpty() ? List.of() : List.of(new Section("Runs on the broker", List.of(), table));
    }

    private String serves(String verb, int clients) {
        return subject() + verb + Units.counted(clients, "client") + ": " + demand() + ".";
    }

    /** What the clients do. */
    private String habits() {
        return "Each client sends about " + Units.brief(1000 * profile.pace()) + " operations a second"
                + (requirement.scope().operation() == null
                        ? ", and a session is " + profile.main().length() + " of them in a row."
                        : ".");
    }

    private String none(String verb) {
        return subject() + verb + " the requirement even with the fewest clients. It is that " + demand() + ".";
    }

    private String subject() {
        return (cap.limits() ? "With " + Units.plain(cap.percent()) + " % of one CPU core, " : "") + broker.name()
                + " ";
    }

    private String demand() {
        return requirement.scope().within(requirement.probability(), requirement.withinMs());
    }
}
