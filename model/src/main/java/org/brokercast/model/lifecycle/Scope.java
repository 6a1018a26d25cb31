package org.brokercast.model.lifecycle;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;

/**
 * What a probability is about: whole sessions, or single operations of one kind; of all groups, or of one.
 *
 * @param group the name of a group, or of a stream
 * @param roundTrip true for the time from a request until its answer; else absent
 */
@JsonInclude(JsonInclude.Include.NON_NULL)
public record Scope(
        @Nullable String group,
        @Nullable Operation operation,
        @Nullable Boolean roundTrip) {
    public static final Scope SESSIONS = new Scope(null, null);

    public Scope(@Nullable String group, @Nullable Operation operation) {
        this(group, operation, null);
    }

    /** The streams that it names, without wills. A group's name stands for all of its streams. */
    public List<MessageStream> among(List<MessageStream> streams, Profile profile) {
        List<MessageStream> sent =
                streams.stream().filter(stream -> !stream.will()).toList();
        return sent.stream()
                .filter(stream -> names(stream.name())
                        || names(profile.groups().get(stream.place()).name()))
                .filter(stream -> roundTrip == null || sent.stream().anyMatch(other -> other.answers(stream)))
                .toList();
    }

    /** Streams have no sessions, so for a profile with streams a question about sessions is one about its messages. */
    public Scope in(Profile profile) {
        return operation == null && profile.streamed() ? new Scope(group, Operation.PUBLISH) : this;
    }

    /** Whether a group or a stream of this name is meant. */
    public boolean names(String name) {
        return group == null || group.equals(name) || Profile.plainName(group).equals(Profile.plainName(name));
    }

    /** Refuses a name that the profile lacks. */
    public void checkName(Profile profile) {
        List<String> names = Stream.concat(
                        profile.groups().stream().map(Group::name),
                        profile.streams().stream().map(MessageStream::name))
                .toList();
        if (group != null && names.stream().noneMatch(this::names)) {
            throw new InputException("the profile has no group " + (profile.streamed() ? "or stream '" : "'") + group
                    + "'. Did you mean '"
                    + Documents.nearest(
                            group,
                            Stream.concat(names.stream(), Operation.ALL.stream())
                                    .toList()) + "'?");
        }
    }

    /** Refuses a scope in which nothing would ever happen. */
    public Scope check(Profile profile) {
        checkName(profile);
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
        return candidate.active()
                && (group == null
                        || names(candidate.name())
                        || candidate.streams().stream().anyMatch(stream -> names(stream.name())));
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
        return (roundTrip != null ? "round trips" : operation == null ? "sessions" : operation + " operations")
                + (group == null ? "" : " of " + group);
    }

    /** What is counted, in a user's words: {@code sessions}, or {@code publishes of devices}. */
    public String plural() {
        return (roundTrip != null
                        ? "round trips"
                        : operation == null ? "sessions" : operation + (operation == Operation.PUBLISH ? "es" : "s"))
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
