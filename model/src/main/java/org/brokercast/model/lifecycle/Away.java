package org.brokercast.model.lifecycle;

import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Roster;

/** What piles up while all clients of the group at a place are away for a time, and the rest of the fleet goes on. */
public record Away(FleetTraffic traffic, int place, double ms) {
    private ConnectionHabits habits() {
        return traffic.groups().get(place).group().setup().connection();
    }

    /** The messages of a stream that the broker keeps for them, which it does only in a kept session. */
    public double queued(MessageStream stream) {
        int entry = traffic.entryOf(stream);
        return habits().session() != ConnectionHabits.SessionKind.KEPT || stream.will()
                ? 0
                : traffic.perSecond(stream)
                        * traffic.deliveries(entry, place)
                        * Math.min(ms, stream.message().expiryMs())
                        / 1000;
    }

    /** The same for a stream that fires once, if it does so meanwhile. */
    public double queuedOnce(MessageStream stream) {
        return habits().session() == ConnectionHabits.SessionKind.KEPT && stream.trigger() instanceof MessageStream.Once
                ? traffic.sentIn(stream, ms) * traffic.deliveries(traffic.entryOf(stream), place)
                : 0;
    }

    /** The messages of a stream that their absence sets off: wills, those of a connect, those of their buffers, and answers. */
    public double sentOnReturn(MessageStream stream) {
        Roster roster = traffic.roster();
        if (stream.place() != place) {
            return 0;
        } else if (stream.trigger() instanceof MessageStream.Answering answering) {
            return queued(roster.streams().get(answering.request()));
        } else if (stream.will() || stream.countsEarly()) {
            return stream.perFiring(roster.size(place));
        }
        double ownPerSecond = roster.streams().stream()
                .filter(own ->
                        own.place() == place && !own.will() && !(own.trigger() instanceof MessageStream.Answering))
                .mapToDouble(traffic::perSecond)
                .sum();
        return ownPerSecond == 0
                ? 0
                : traffic.perSecond(stream)
                        * Math.min(ms / 1000, (double) habits().buffered() * roster.size(place) / ownPerSecond);
    }
}
