package org.brokercast.bench.check;

import java.util.Collection;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** A message that one session must or may get. */
final class Obligation {
    final Message message;

    /** The rule that is broken if it never comes. */
    final Rule rule;

    /** The QoS that one copy must have. */
    final int qos;

    final SortedSet<Integer> allowedQos = new TreeSet<>();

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

    Obligation(Message message, Rule rule, int qos, Collection<Integer> allowed, boolean certain) {
        this.message = message;
        this.rule = rule;
        this.qos = qos;
        allowedQos.addAll(allowed);
        spareCopies = allowed.size();
        // A broker may refuse to carry topics that begin with $.
        required = certain && qos > 0 && !message.topic().startsWith("$");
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
        int flag = arrival.retain() == retained() ? 0 : 10;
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
        return arrival.retain() == retained() && !allowedQos.contains(arrival.qos());
    }

    Arrival expected() {
        return new Arrival(message, qos, retained(), false);
    }

    /** What is wrong if it stays as it is. */
    Fault missed(String client) {
        String expected = client + " gets " + expected();
        // A broker that picks the lowest of overlapping subscriptions may then drop the message as one of QoS 0.
        if (!retained() && allowedQos.size() > 1 && (!came.isEmpty() || allowedQos.contains(0))) {
            String instead = came.isEmpty() ? "nothing" : message + " at QoS " + came.last() + " alone";
            return new Fault(Rule.OVERLAP_QOS, Fault.Certainty.RACY, expected, instead);
        }
        if (unflagged != null) {
            return new Fault(Rule.RETAIN_FLAG, Fault.Certainty.RACY, expected, unflagged.toString());
        }
        if (ignoredOn >= 0) {
            return new Fault(Rule.REDELIVERY, Fault.Certainty.LIKELY, expected + " again", "nothing");
        }
        boolean likely = rule == Rule.DELIVERY || rule == Rule.OFFLINE_QUEUE;
        return new Fault(rule, likely ? Fault.Certainty.LIKELY : Fault.Certainty.RACY, expected, "nothing");
    }
}
