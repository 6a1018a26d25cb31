package org.brokercast.app.option;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.stats.Claim;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** What must hold: rules, or the long form of a percentile, whose {@code --within} and {@code --probability} each command describes in its own terms. */
public final class RequirementOptions {
    @Option(names = "--group", paramLabel = "NAME", description = "Ask about one group or stream of the profile.")
    @Nullable
    String group;

    @Option(
            names = "--operation",
            paramLabel = "NAME",
            description =
                    "Ask about single operations of one kind, such as publish, instead of whole sessions, which are ten operations of one client by default.")
    @Nullable
    Operation operation;

    @Option(
            names = "--require",
            paramLabel = "RULE",
            description =
                    "Such as 'p99<100ms': 99 %% of the publishes take at most 100 ms. 'subscribe.p99<1s' is about subscribes, and lost=0 takes a run on the broker. A percentile takes the place of --within, --probability and --operation.")
    List<String> required = new ArrayList<>();

    /** For an older option that stands for a rule. */
    public void add(Requirement rule) {
        required.add(rule.text());
    }

    /** What the long form is about. */
    public Scope scope() {
        return new Scope(group, operation);
    }

    /** The rules of {@code --require}. A percentile among them rules out the long form. */
    public List<Requirement> written(@Nullable Duration within, @Nullable Double probability) {
        List<Requirement> rules = Requirement.parse(required);
        InputException.require(
                Requirement.percentiles(rules).isEmpty()
                        || (within == null && probability == null && operation == null),
                "Give one rule on latency with --within, --probability and --operation, or give such rules with --require, but not both.");
        return rules.stream()
                .map(rule -> rule instanceof Requirement.Percentile percentile ? percentile.forGroup(group) : rule)
                .toList();
    }

    /** Those rules, after that of the long form where any part of it is given. There is at least one. */
    public List<Requirement> all(@Nullable Duration within, @Nullable Double probability) {
        List<Requirement> rules = written(within, probability);
        boolean longForm = within != null || probability != null || !scope().equals(Scope.SESSIONS) || rules.isEmpty();
        if (!longForm || !Requirement.percentiles(rules).isEmpty()) {
            return rules;
        }
        if (within == null) {
            throw new InputException(
                    "Say what must hold, as with --require 'p99<100ms', or give a time limit with --within 50ms.");
        }
        double share = Claim.checkRequired(Objects.requireNonNullElse(probability, Defaults.PROBABILITY));
        return Stream.concat(Stream.of(Requirement.Percentile.of(scope(), share, Units.toMs(within))), rules.stream())
                .toList();
    }

    /** For a command whose answer is a simulation of one percentile. */
    public static Requirement.Percentile only(List<Requirement> rules, Profile profile) {
        List<Requirement.Percentile> percentiles = Requirement.percentiles(Instrument.SIMULATION.check(rules, profile));
        InputException.require(
                percentiles.size() == 1,
                "This command answers for one rule on latency at a time. Run it once for each --require.");
        Requirement.Percentile rule = percentiles.get(0);
        Scope meant = rule.scope().in(profile);
        return meant.equals(rule.scope()) ? rule : Requirement.Percentile.of(meant, rule.share(), rule.limitMs());
    }
}
