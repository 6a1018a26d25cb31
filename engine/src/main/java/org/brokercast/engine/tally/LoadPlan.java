package org.brokercast.engine.tally;

import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.engine.fleet.Fleet;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;

/**
 * What one load does.
 *
 * @param rateFactor multiplies every rate of the profile
 * @param connectFactor multiplies the profile's connect rate
 * @param duration of the stretch that counts
 * @param deadline after which a message is late
 * @param sources the local addresses; without any, they are chosen
 * @param patient whether it goes on past the deadline while messages still arrive, to tell late ones from lost ones
 */
public record LoadPlan(
        Roster roster,
        double rateFactor,
        double connectFactor,
        Duration duration,
        Duration mostWarmup,
        Duration deadline,
        int threads,
        List<InetAddress> sources,
        boolean patient,
        long seed) {
    private static final int MOST_THREADS = 256;

    /** A stamp's clock wraps after 71 minutes, and a load waits for up to four deadlines. */
    private static final Duration LONGEST_DEADLINE = Duration.ofMinutes(5);

    public LoadPlan {
        InputException.require(
                threads >= 1 && threads <= MOST_THREADS,
                Setting.THREADS + " must lie between 1 and " + MOST_THREADS + ".");
        InputException.require(
                duration.isZero() || deadline.compareTo(LONGEST_DEADLINE) <= 0,
                "The " + Setting.DEADLINE + " of a load is at most 5m.");
    }

    /** For clients on one thread that send whenever their leader tells them to. */
    public static LoadPlan led(Roster roster, Duration deadline, long seed) {
        return new LoadPlan(roster, 1, 1, Duration.ZERO, Duration.ZERO, deadline, 1, List.of(), false, seed);
    }

    /** Whether all clients keep their connection and subscriptions. If not, they run sessions as in a recording. */
    public boolean standing() {
        return profile().standing();
    }

    public Profile profile() {
        return roster.profile();
    }

    /** The publishes a second of all clients that have a rate or a think time. */
    public double perSecond() {
        double ofGroups = roster.sum(
                group -> !group.active() || group.unpaced() || !group.streams().isEmpty()
                        ? 0
                        : group.weights().share(Operation.PUBLISH) * 1000 / group.gapMs());
        double ofStreams = profile().streamed()
                ? new FleetTraffic(roster).sum(each -> each.stream() == null ? 0 : each.perSecond())
                : 0;
        return rateFactor * (ofGroups + ofStreams);
    }

    /** The time from one client's first connect to the next client's. */
    public double connectGapMs() {
        Profile profile = profile();
        if (profile.connectRate() != null) {
            return profile.connectRate().periodMs() / connectFactor;
        }
        return profile.rampUpMs() > 0 ? profile.rampUpMs() / roster.clients() : 1000.0 / Defaults.CONNECTS_PER_SECOND;
    }

    public boolean subscribes() {
        return profile().groups().stream()
                .anyMatch(group -> !group.filters().isEmpty() || group.weights().subscribe() > 0);
    }

    /** The same load on a broker that allows no higher QoS. */
    public LoadPlan atMostQos(int qos) {
        return with(roster.of(profile().atMostQos(qos)), rateFactor, duration, deadline, patient);
    }

    public LoadPlan with(
            Roster otherRoster,
            double otherFactor,
            Duration otherDuration,
            Duration otherDeadline,
            boolean otherPatience) {
        return new LoadPlan(
                otherRoster,
                otherFactor,
                connectFactor,
                otherDuration,
                mostWarmup,
                otherDeadline,
                threads,
                sources,
                otherPatience,
                seed);
    }

    /** Refuses what this machine or the profile's logins cannot do, before anything connects. */
    public void check(Access access) {
        ClientLimit.ofFiles().require(roster.clients());
        if (!standing()) {
            profile().check(roster.clients());
        }
        for (MessageStream stream : roster.streams()) {
            InputException.require(
                    !(stream.trigger() instanceof MessageStream.Answering answering
                            && answering.after().maxMs() >= Units.toMs(deadline)),
                    "The stream '" + stream.name() + "' may answer only after the " + Setting.DEADLINE
                            + ". Raise that, or shorten its 'after'.");
        }
        new Fleet(profile(), access).check(roster);
        Lanes.check(roster, 1);
    }
}
