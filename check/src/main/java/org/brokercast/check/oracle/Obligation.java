package org.brokercast.check.oracle;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Fault.Certainty;
import org.brokercast.check.standard.Rule;
import org.jspecify.annotations.Nullable;

/** A message that one session must or may get. */
final class Obligation {
    final SessionModel session;
    final Message message;

    /** The rule that is broken if it never comes. */
    final Rule rule;

    /** The QoS that one copy must have. */
    final int qos;

    final SortedSet<Integer> allowedQos = new TreeSet<>();

    /** The subscriptions that may bring it. */
    final List<Subscription> sources = new ArrayList<>();

    /** When it came about. */
    final Timers.Moment arisen;

    /** Whether it is open which of its sources apply, as when a subscription changed while it was on its way. */
    boolean loose;

    /** Whether something has happened that lets the broker drop it. */
    boolean excused;

    /** The subscription identifiers of the copies that have come. */
    final Set<Integer> cameIds = new TreeSet<>();

    /** How many copies may come, where the QoS forbids duplicates. */
    int spareCopies;

    boolean required;

    /** Whether it is worth a short wait, though it need not come. */
    boolean hoped;

    /** The QoS of the copies that have come and were acknowledged. */
    final SortedSet<Integer> came = new TreeSet<>();

    /** The connection on which it last came and was not acknowledged; -1 if there is none. */
    int ignoredOn = -1;

    /** A copy of this retained message that came without the flag, and passed as a duplicate that QoS 1 allows. */
    @Nullable
    Arrival unflagged;

    Obligation(SessionModel session, Message message, Rule rule, int qos, List<Subscription> sources, boolean certain) {
        this.session = session;
        this.message = message;
        this.rule = rule;
        this.qos = qos;
        this.arisen = session.timers.moment();
        sources.forEach(this::allow);
        required = certain && assured();
    }

    /** A broker may lose a message at QoS 0, and may refuse to carry topics that begin with $. */
    boolean assured() {
        return qos > 0 && !message.reserved();
    }

    /** Lets one more subscription bring a copy. */
    void allow(Subscription source) {
        sources.add(source);
        allowedQos.add(source.qosFor(message));
        spareCopies++;
    }

    void excuse() {
        required = false;
        excused = true;
    }

    boolean shared() {
        return sources.stream().anyMatch(Subscription::shared);
    }

    boolean allowsFlag(boolean retain) {
        return retained()
                ? retain
                : sources.stream().anyMatch(source -> retain == (message.retain() && source.keepsRetain()));
    }

    /** The subscription identifiers of the sources that pass a test. */
    Set<Integer> ids(Predicate<Subscription> which) {
        return sources.stream()
                .filter(which.and(source -> source.options().has(Option.SUBSCRIPTION_ID)))
                .map(source -> source.options().get(Option.SUBSCRIPTION_ID))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** The identifiers that one copy or another must carry. */
    private Set<Integer> owedIds() {
        return ids(source -> !loose && !source.shared() && source.qosFor(message) > 0);
    }

    boolean owed() {
        return required && !(settled() && cameIds.containsAll(owedIds()));
    }

    boolean retained() {
        return rule == Rule.RETAINED;
    }

    boolean settled() {
        return came.contains(qos);
    }

    boolean untouched() {
        return came.isEmpty() && ignoredOn < 0;
    }

    /** QoS 1 allows duplicates, also where a subscription lowers it to 0. */
    boolean hasRoomAt(int arrivedQos) {
        return arrivedQos == 1 || message.qos() == 1 || spareCopies > 0;
    }

    /** How well an arrival of its message fits it, where several could be meant: the lower the better. */
    int misfit(Arrival arrival) {
        boolean allowed = allowedQos.contains(arrival.qos());
        int flag = (allowsFlag(arrival.retain()) ? 0 : 10)
                + (ids(source -> true).containsAll(arrival.subscriptionIds()) ? 0 : 3);
        if (fitsButForItsFlag(arrival)) {
            return 5;
        }
        if (allowed && hasRoomAt(arrival.qos())) {
            return flag + (settled() ? 2 : required && qos == arrival.qos() ? 0 : 1);
        }
        return flag + (settled() || ignoredOn >= 0 ? (allowed ? 6 : 7) : required ? 3 : 4);
    }

    /** Whether an arrival is this retained message, had it the RETAIN flag. */
    boolean fitsButForItsFlag(Arrival arrival) {
        return retained()
                && !settled()
                && !arrival.retain()
                && message.equals(arrival.message())
                && allowedQos.contains(arrival.qos());
    }

    /** Whether an arrival has the right RETAIN flag, but a QoS that no subscription allows. */
    boolean fitsButForItsQos(Arrival arrival) {
        return allowsFlag(arrival.retain()) && !allowedQos.contains(arrival.qos());
    }

    Arrival expected() {
        return new Arrival(message, qos, !allowsFlag(false), false);
    }

    /** What is wrong if it stays as it is. */
    Fault missed() {
        String expected = session.client + " gets " + expected();
        if (settled()) {
            String owed = expected + ", with the subscription identifiers " + owedIds();
            return new Fault(Rule.SUBSCRIPTION_ID, Certainty.LIKELY, owed, "the identifiers " + cameIds + " alone");
        }
        // A broker that picks the lowest of overlapping subscriptions may then drop the message as one of QoS 0.
        if (!retained() && allowedQos.size() > 1 && (!came.isEmpty() || allowedQos.contains(0))) {
            String instead = came.isEmpty() ? null : message + " at QoS " + came.last() + " alone";
            return new Fault(Rule.OVERLAP_QOS, Certainty.RACY, expected, instead);
        }
        if (unflagged != null) {
            return new Fault(Rule.RETAIN_FLAG, Certainty.RACY, expected, unflagged);
        }
        if (ignoredOn >= 0) {
            return Fault.missing(Rule.REDELIVERY, expected + " again");
        }
        if (retained() && sources.stream().allMatch(source -> source.options().has(Option.RETAIN_HANDLING))) {
            return new Fault(Rule.RETAIN_HANDLING, Certainty.RACY, expected, null);
        }
        if (!retained()
                && message.publisher().equals(session.client)
                && session.replacedOptions.contains(Option.NO_LOCAL)) {
            return Fault.missing(Rule.NO_LOCAL, expected).citing("3.8.4-3");
        }
        boolean likely = rule == Rule.DELIVERY || rule == Rule.OFFLINE_QUEUE;
        return new Fault(rule, likely ? Certainty.LIKELY : Certainty.RACY, expected, null);
    }
}
