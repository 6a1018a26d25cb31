package org.brokercast.model.lifecycle;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;

/**
 * What a probability is about: whole sessions, or single operations of one kind; of all groups, or of one.
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Scope(@Nullable String group, @Nullable Operation operation) {
    public static final Scope SESSIONS = new Scope(null, null);

    /** Refuses a scope in which nothing would ever happen. */
    public Scope check(Profile profile) {
        List<String> names = profile.groups().stream().map(Group::name).toList();
        if (group != null && names.stream().noneMatch(group::equalsIgnoreCase)) {
            throw new InputException("the profile has no group '" + group + "'. Did you mean '"
                    + Documents.nearest(group, names) + "'?");
        }
        if (profile.groups().stream().noneMatch(this::occursIn)) {
            throw new InputException("the profile has no " + phrase()
                    + " that count. Ask about a group that sends, and an operation that has a weight in it.");
        }
        return this;
    }

    /** Whether clients of a group have anything in this scope. */
    public boolean occursIn(Group candidate) {
        return covers(candidate) && (operation == null || candidate.performs(operation));
    }

    private boolean covers(Group candidate) {
        return candidate.active() && (group == null || group.equalsIgnoreCase(candidate.name()));
    }

    public boolean coversSessions(Group candidate) {
        return operation == null && covers(candidate);
    }

    /** A failed operation of any kind counts, because it keeps its client from sending those that are asked about. */
    public boolean covers(Group candidate, Operation performed, boolean failed) {
        return operation != null && (performed == operation || failed) && occursIn(candidate);
    }

    /** For a sentence: {@code sessions}, or {@code publish operations of devices}. */
    public String phrase() {
        return (operation == null ? "sessions" : operation + " operations") + (group == null ? "" : " of " + group);
    }

    /** What is counted, in a user's words: {@code sessions}, or {@code publishes of devices}. */
    public String plural() {
        return (operation == null ? "sessions" : operation + (operation == Operation.PUBLISH ? "es" : "s"))
                + (group == null ? "" : " of " + group);
    }

    /** A clause such as {@code 95 % of the sessions have no operation slower than 50 ms}, for a share that is in words already. */
    public String within(String share, double ms) {
        return share + " of the " + plural()
                + (operation == null ? " have no operation slower than " : " take at most ") + Units.plain(ms) + " ms";
    }

    /** The same for a share that a user asked for. */
    public String within(double share, double ms) {
        return within(Units.plain(100 * share) + " %", ms);
    }
}
