package org.brokercast.app.campaign;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.ShareReader;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Timed;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.stats.Claim;
import org.jspecify.annotations.Nullable;

/**
 * What a broker must achieve with so many clients, as a campaign's file and its results have it. {@code within},
 * {@code probability} and {@code operation} are the long form of a percentile.
 *
 * @param lost 0, which is the long form of {@code lost=0}
 * @param require rules as the command line takes them
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record RequirementEntry(
        Integer clients,
        @Nullable Duration within,

        @JsonDeserialize(using = ShareReader.class) @Nullable
        Double probability,

        @Nullable String group,
        @Nullable Operation operation,
        @Nullable Integer lost,

        @JsonInclude(JsonInclude.Include.NON_EMPTY) @Nullable
        List<String> require) {

    public RequirementEntry {
        require = CellSteps.items(Objects.requireNonNullElse(require, List.of()), "require", 32);
        boolean percentile =
                !Requirement.percentiles(Requirement.parse(require)).isEmpty();
        boolean longForm = within != null || probability != null || operation != null;
        InputException.require(
                clients != null
                        && (longForm
                                ? within != null && probability != null && !percentile
                                : percentile || (group == null && (lost != null || !require.isEmpty()))),
                "a requirement has 'clients', and either 'require' or both 'within' and 'probability', as in {clients: 100, require: p99<100ms}.");
        Profile.checkClients(clients);
        Stream.ofNullable(within).forEach(time -> CellSteps.positive(time, "within"));
        Stream.ofNullable(probability).forEach(Claim::checkRequired);
        InputException.require(
                lost == null || lost == 0, "'lost' can only be 0, for no lost message. Leave it out to allow losses.");
    }

    public List<Requirement> rules() {
        List<Requirement> rules = new ArrayList<>();
        if (within != null && probability != null) {
            rules.add(Requirement.Percentile.of(new Scope(group, operation), probability, Units.toMs(within)));
        }
        if (lost != null) {
            rules.add(Requirement.Amount.NONE_LOST);
        }
        Requirement.parse(Objects.requireNonNull(require))
                .forEach(rule -> rules.add(
                        rule instanceof Requirement.Percentile percentile ? percentile.forGroup(group) : rule));
        return rules.stream()
                .distinct()
                .sorted(Comparator.comparingInt(Requirement::rank))
                .toList();
    }

    /** One entry for each percentile, since each has a test of its own. It has the long form where that says the same. */
    Stream<RequirementEntry> split() {
        List<Requirement> rules = rules();
        Integer noneLost = rules.contains(Requirement.Amount.NONE_LOST) ? 0 : null;
        List<String> counts = rules.stream()
                .filter(rule -> !(rule instanceof Requirement.Percentile || rule.equals(Requirement.Amount.NONE_LOST)))
                .map(Requirement::text)
                .toList();
        return Requirement.percentiles(rules).isEmpty()
                ? Stream.of(this)
                : Requirement.percentiles(rules).stream()
                        .map(rule -> Instrument.SIMULATION.sees(rule) && rule.timed() != Timed.DELIVERY
                                ? new RequirementEntry(
                                        clients,
                                        Units.ofMs(rule.limitMs()),
                                        rule.share(),
                                        rule.group(),
                                        rule.scope().operation(),
                                        noneLost,
                                        counts)
                                : new RequirementEntry(
                                        clients,
                                        null,
                                        null,
                                        group,
                                        null,
                                        noneLost,
                                        Stream.concat(Stream.of(rule.text()), counts.stream())
                                                .toList()));
    }

    public String phrase() {
        return Requirement.phrase(rules()) + ", with " + clients + " clients";
    }
}
