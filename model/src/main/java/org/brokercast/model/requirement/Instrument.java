package org.brokercast.model.requirement;

import static org.brokercast.model.InputException.require;

import java.util.List;
import org.brokercast.model.workload.LoadStage;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Profile;

/** What a command takes its figures from. Each sees other things, and refuses a requirement about what it cannot see. */
public enum Instrument {
    LOAD,
    /** Sessions on a broker, of which each operation is recorded. */
    RECORDING,
    SIMULATION;

    /** Returns the requirements, unless one is about something that this cannot see or that never happens under the profile. */
    public List<Requirement> check(List<Requirement> requirements, Profile profile) {
        for (Requirement requirement : requirements) {
            require(sees(requirement), requirement.text() + " cannot be judged " + refusal());
            if (requirement instanceof Requirement.Percentile rule) {
                check(rule, profile);
            } else if (requirement instanceof Requirement.Amount amount) {
                require(
                        !amount.count().ofDeliveries() || subscribes(profile),
                        amount.text() + " is about deliveries, but nobody subscribes. Add a subscriber.");
                NamedParts.check(amount, profile);
            } else if (requirement instanceof Requirement.Recovery) {
                require(
                        profile.stages().stream().anyMatch(LoadStage::disturbs),
                        requirement.text() + " needs a profile with a spike or a drop among its stages.");
                checkQuickReaders(requirement, profile);
            }
        }
        return requirements;
    }

    public boolean sees(Requirement requirement) {
        if (requirement instanceof Requirement.Percentile rule) {
            return switch (rule.timed()) {
                case SESSION -> this != LOAD && (this == RECORDING || rule.share() < 1);
                case ACKNOWLEDGEMENT, WILL -> this == LOAD;
                case ROUND_TRIP -> this == LOAD || (this == SIMULATION && rule.share() < 1);
                default -> this != SIMULATION || rule.share() < 1;
            };
        }
        return this == LOAD
                || (this == RECORDING
                        && requirement instanceof Requirement.Amount amount
                        && amount.name() == null
                        && amount.count() != Counted.OUT_OF_ORDER);
    }

    /** Those of the requirements that a forecast can be made for. */
    public static List<Requirement.Percentile> simulated(List<Requirement> requirements) {
        return Requirement.percentiles(requirements).stream()
                .filter(SIMULATION::sees)
                .toList();
    }

    private String refusal() {
        return switch (this) {
            case LOAD -> "by a load, which times single operations. Use 'verify', or a rule such as 'p99<50ms'.";
            case RECORDING ->
                "from recorded sessions, which show neither acknowledgements alone, nor order, nor recovery, nor streams. Use 'load'.";
            case SIMULATION ->
                "by a simulation, which tells only a percentile of whole operations or sessions, such as 'p99<50ms'. Test it on the broker with 'load'.";
        };
    }

    private void check(Requirement.Percentile rule, Profile profile) {
        LoadLatency kind = rule.kindIn(profile);
        require(
                kind != LoadLatency.DELIVERY || subscribes(profile),
                rule.text() + " is about deliveries, but nobody subscribes. Add a subscriber, or require p99.");
        // Without an answer or a subscriber, a publish on a real broker ends as soon as it is written.
        require(
                this == SIMULATION
                        || kind != LoadLatency.ACKNOWLEDGEMENT
                        || rule.timed() == Timed.SESSION
                        || profile.streams().stream().anyMatch(MessageStream::acknowledged),
                rule.text()
                        + " is about acknowledgements, and this load has none. Use QoS 1, or add a subscriber and require delivery.p99.");
        if (this == LOAD || kind == LoadLatency.ROUND_TRIP) {
            NamedParts.check(rule, profile);
        }
        if (this != LOAD) {
            rule.scope().check(profile);
        } else if (kind == LoadLatency.DELIVERY) {
            checkQuickReaders(rule, profile);
        } else if (kind != LoadLatency.CONNECT && kind != LoadLatency.WILL && !kind.ofMessages()) {
            require(
                    kind == LoadLatency.SUBSCRIBE
                            ? subscribes(profile)
                            : profile.groups().stream().anyMatch(rule.scope()::occursIn),
                    rule.text() + " is about " + kind.plural()
                            + ", and this load has none. Give them a weight in the profile.");
        }
    }

    private static void checkQuickReaders(Requirement requirement, Profile profile) {
        require(
                !subscribes(profile)
                        || profile.groups().stream()
                                .anyMatch(group -> (!group.filters().isEmpty()
                                                || group.weights().subscribe() > 0)
                                        && group.setup().connection().readRate() == null),
                requirement.text()
                        + " is about how quickly messages arrive, but every subscriber has a readRate, which decides that. Add a subscriber without one.");
    }

    static boolean subscribes(Profile profile) {
        return profile.groups().stream()
                .anyMatch(group -> !group.filters().isEmpty() || group.weights().subscribe() > 0);
    }
}
