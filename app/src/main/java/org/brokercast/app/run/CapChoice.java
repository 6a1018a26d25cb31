package org.brokercast.app.run;

import java.util.List;
import java.util.function.Predicate;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.Lineup;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.CapKind;

/** Chooses the kind of a campaign's caps where its user has not. Rivals always get the same kind. */
final class CapChoice {
    private CapChoice() {}

    /** A campaign goes on as it began. */
    static List<Cap> asBegun(Lineup asked, Campaign begun) {
        return evenWhere(asked, cap -> !begun.cpu().contains(cap) && begun.cpu().contains(cap.as(CapKind.EVEN)));
    }

    /** Even caps where all brokers can take one, and no quota can be had. */
    static List<Cap> forThisMachine(Lineup asked, Progress progress) {
        List<BrokerSpec> ours = asked.brokers().values().stream()
                .map(BrokerEntry.Resolved::spec)
                .filter(BrokerSpec::launched)
                .toList();
        List<Cap> even = evenWhere(asked, cap -> true);
        if (even.equals(asked.campaign().cpu())
                || ours.stream().allMatch(BrokerSpec::cappable)
                || !ours.stream().allMatch(BrokerSpec::evenlyCappable)) {
            return asked.campaign().cpu();
        }
        progress.warn(BrokerSpec.NO_QUOTA);
        return even;
    }

    private static List<Cap> evenWhere(Lineup asked, Predicate<Cap> wanted) {
        return asked.campaign().cpu().stream()
                .map(cap -> cap.mayBeEven() && wanted.test(cap) ? cap.as(CapKind.EVEN) : cap)
                .toList();
    }
}
