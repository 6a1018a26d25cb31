package org.brokercast.app.campaign;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import java.time.Duration;
import org.brokercast.bench.verify.Hypothesis;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.ShareReader;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.stats.Claim;
import org.jspecify.annotations.Nullable;

/**
 * What a broker must achieve.
 *
 * @param probability the least share of the sessions, or of one kind of operation, that meet the threshold
 * @param lost 0, where no message may be lost
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Requirement(
        int clients,
        Duration within,
        double probability,
        @Nullable String group,
        @Nullable Operation operation,
        @Nullable Integer lost) {
    public Requirement {
        Profile.checkClients(clients);
        CellSteps.positive(within, "within");
        Claim.checkRequired(probability);
        if (lost != null && lost != 0) {
            throw new InputException("'lost' can only be 0, for no lost message. Leave it out to allow losses.");
        }
    }

    /** As a file has it, where {@code require} may stand for the time, the share and the operation. */
    @JsonCreator
    static Requirement of(
            @JsonProperty("clients") @Nullable Integer clients,
            @JsonProperty("require") @Nullable String require,
            @JsonProperty("within") @Nullable Duration within,
            @JsonProperty("probability") @JsonDeserialize(using = ShareReader.class) @Nullable Double probability,
            @JsonProperty("group") @Nullable String group,
            @JsonProperty("operation") @Nullable Operation operation,
            @JsonProperty("lost") @Nullable Integer lost) {
        if (clients != null && require != null && within == null && probability == null && operation == null) {
            LatencyRule rule = LatencyRule.parse(require);
            return new Requirement(clients, rule.within(), rule.probability(), group, rule.operation(), lost);
        }
        if (clients == null || require != null || within == null || probability == null) {
            throw new InputException(
                    "a requirement has 'clients', and either 'require' or both 'within' and 'probability', as in {clients: 100, require: p99<100ms}.");
        }
        return new Requirement(clients, within, probability, group, operation, lost);
    }

    public Scope scope() {
        return new Scope(group, operation);
    }

    public Hypothesis hypothesis(CellSteps.Verify test) {
        return new Hypothesis(
                Claim.requirement(probability, test.margin(), test.alpha(), test.beta()),
                clients,
                Units.toMs(within),
                scope(),
                lost != null);
    }

    public String phrase() {
        return Units.format(
                "%s %% of %s within %s ms%s, with %d clients",
                Units.plain(100 * probability),
                scope().phrase(),
                Units.plain(Units.toMs(within)),
                lost == null ? "" : ", none lost",
                clients);
    }
}
