package org.brokercast.app.campaign;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.time.Duration;
import org.brokercast.bench.verify.Hypothesis;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Profile;
import org.brokercast.model.session.Scope;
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
        Stages.positive(within, "within");
        Claim.checkRequired(probability);
        if (lost != null && lost != 0) {
            throw new InputException("'lost' can only be 0, for no lost message. Leave it out to allow losses.");
        }
    }

    public Scope scope() {
        return new Scope(group, operation);
    }

    public Hypothesis hypothesis(Stages.Verify test) {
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
