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
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Timed;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Capacity;
import org.brokercast.smc.search.Limit;
import org.jspecify.annotations.Nullable;

/** A capacity in words: as it was forecast, and as it was then seen on the broker. */
public record CapacityView(BrokerInfo broker, Cap cap, Profile profile, List<Requirement> requirements) {
    public PlainAnswer forecast(Capacity capacity) {
        return simulated(capacity).but(habits());
    }

    private PlainAnswer simulated(Capacity capacity) {
        CapacityView simulable =
                new CapacityView(broker, cap, profile, List.copyOf(Instrument.simulated(requirements)));
        return new PlainAnswer(
                capacity.clients() == 0
                        ? simulable.none("is forecast to miss")
                        : simulable.serves(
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
        Limit<SeenCapacity.Step> limit = seen.limit();
        int missed = (int) limit.ceiling();
        if (limit.met() == 0) {
            return new PlainAnswer(
                    missed <= profile.leastClients() ? none("misses") : serves("serves fewer than ", missed),
                    "The smallest run on the broker had " + Units.counted(missed, "client") + ", and missed this."
                            + expected,
                    "");
        }
        boolean confirmed = limit.confirmed().isPresent();
        boolean bounded = Double.isFinite(limit.ceiling());
        int clients = (int) limit.confirmed().orElse(limit.met());
        return new PlainAnswer(
                serves((confirmed ? "serves " : "may serve ") + (bounded ? "about " : "at least "), clients),
                (confirmed
                                ? "Confirmed on the broker, by a run of its own. "
                                : "This is not confirmed: that takes one more run with so many clients, for which a larger --budget leaves time.  ")
                        + "Of " + Units.counted(seen.steps().size(), "short run") + ", each with up to "
                        + Units.counted(clients, "client") + " met this"
                        + (bounded
                                ? ", and one with " + missed + " missed it."
                                : ". None missed it, so the limit may be higher.")
                        + expected,
                "");
    }

    /** The runs on the broker, by their clients; no section where there was none. */
    public static List<Section> tries(SeenCapacity seen) {
        Table table = new Table("clients tried", "in time", "requirement");
        seen.steps().stream()
                .sorted(Comparator.comparingInt(SeenCapacity.Step::clients))
                .forEach(step -> table.add(
                        step.clients(),
                        Units.percent(step.share()),
                        (step.met() ? "met" : "missed") + (step.confirmation() == null ? "" : " in a confirming run")));
        return seen.steps().isEmpty() ? List.of() : List.of(new Section("Runs on the broker", List.of(), table));
    }

    private String serves(String verb, int clients) {
        return subject() + verb + Units.counted(clients, "client") + ": " + demand() + ".";
    }

    /** What the clients do. */
    private String habits() {
        return "Each client sends about " + Units.brief(1000 * profile.pace()) + " operations a second"
                + (Requirement.percentiles(requirements).stream().anyMatch(rule -> rule.timed() == Timed.SESSION)
                        ? ", and a session is " + profile.main().length() + " of them in a row."
                        : ".");
    }

    private String none(String verb) {
        return subject() + verb + " the requirement even with the fewest clients. It is that " + demand() + ".";
    }

    private String subject() {
        return (cap.limits()
                        ? (cap.even() ? "Under an even cap of " : "With ") + Units.plain(cap.percent())
                                + " % of one CPU core, "
                        : "")
                + broker.name() + " ";
    }

    private String demand() {
        return FindingsView.demands(requirements);
    }
}
