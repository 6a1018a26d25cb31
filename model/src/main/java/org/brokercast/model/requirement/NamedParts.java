package org.brokercast.model.requirement;

import static org.brokercast.model.InputException.require;

import java.util.List;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Profile;

/** Refuses a requirement of a load that names a stream or a group in which its subject never happens. */
final class NamedParts {
    private NamedParts() {}

    static void check(Requirement.Percentile rule, Profile profile) {
        Scope scope = rule.scope();
        scope.checkName(profile);
        LoadLatency kind = rule.kindIn(profile);
        List<MessageStream> streams = scope.among(profile.streams(), profile);
        switch (kind) {
            case ROUND_TRIP ->
                require(
                        !streams.isEmpty(),
                        rule.text()
                                + " needs a stream that another one answers, as with {name: results, answers: commands}. Name the request, and not its answer.");
            case WILL -> {
                require(
                        profile.streams().stream()
                                .anyMatch(stream -> stream.will()
                                        && scope.names(stream.name())
                                        && received(stream, profile)
                                        && (profile.standing()
                                                || profile.groups()
                                                        .get(stream.place())
                                                        .needsLoad())),
                        rule.text()
                                + " needs a group that stays connected and has a will, and a subscriber to the will's topic.");
                require(
                        Peak.anyDrop(profile),
                        rule.text()
                                + " needs connections that break. Add stages such as [{hold: 5s}, {drop: 10%}, {hold: 10s}].");
            }
            case DELIVERY -> checkDeliveries(rule, scope, profile);
            case ACKNOWLEDGEMENT ->
                require(
                        scope.group() == null || streams.stream().anyMatch(MessageStream::acknowledged),
                        rule.text() + " is about acknowledgements, and '" + scope.group()
                                + "' sends nothing above QoS 0.");
            default ->
                require(
                        profile.groups().stream().anyMatch(group -> scope.names(group.name())),
                        rule.text() + " is about " + kind.plural() + ", which belong to a group, and not to a stream.");
        }
    }

    static void check(Requirement.Amount rule, Profile profile) {
        rule.scope().checkName(profile);
        if (rule.count().ofDeliveries()) {
            checkDeliveries(rule, rule.scope(), profile);
        } else if (rule.name() != null) {
            require(rule.count() != Counted.ERRORS, "Errors are counted for all clients together. Write errors=0.");
            require(
                    !rule.scope().among(profile.streams(), profile).isEmpty(),
                    rule.text() + " is about publishes, and '" + rule.name() + "' sends none.");
        }
    }

    private static void checkDeliveries(Requirement rule, Scope scope, Profile profile) {
        List<MessageStream> streams = scope.among(profile.streams(), profile);
        require(
                scope.group() == null
                        || streams.stream().anyMatch(stream -> received(stream, profile))
                        || (streams.isEmpty()
                                && profile.groups().stream()
                                        .anyMatch(group -> scope.names(group.name())
                                                && !group.filters().isEmpty())),
                rule.text() + " is about deliveries, and nobody gets any message of '" + scope.group()
                        + "'. Add a subscriber.");
    }

    private static boolean received(MessageStream stream, Profile profile) {
        return profile.groups().stream().anyMatch(stream::reaches);
    }
}
