package org.brokercast.engine.session;

import java.net.InetAddress;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.Function;
import java.util.stream.Stream;
import org.brokercast.engine.drive.Client;
import org.brokercast.engine.drive.LoadLoop;
import org.brokercast.engine.drive.OtherWorkers;
import org.brokercast.engine.drive.SharedState;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.model.lifecycle.FeatureTracker;
import org.brokercast.model.lifecycle.Population;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/** One thread's clients that run sessions, and the heartbeat that ends their overdue operations. Use it on that thread alone. */
public final class SessionLoop implements Client.Maker {
    public final LoadLoop loop;
    final Population all;
    final Audience audience;

    /** Absent in a load. */
    final @Nullable Journal journal;

    /** The oldest first. */
    final Set<LiveCall> underWay = new LinkedHashSet<>();

    /** Until when a message that was given up may still come in time. */
    double awaitedUntilMs;

    private final List<SplittableRandom> randoms;
    private final List<SessionClient> clients = new ArrayList<>();

    private SessionLoop(
            LoadLoop loop,
            Schedule schedule,
            Audience audience,
            List<SplittableRandom> randoms,
            @Nullable Journal journal) {
        SharedState shared = loop.shared;
        Roster roster = schedule.roster();
        this.loop = loop;
        this.all = new Population(
                roster, new FeatureTracker(roster, topicStemBytes(shared.site.access())), schedule, shared.plan.seed());
        this.audience = audience;
        this.randoms = randoms;
        this.journal = journal;
        loop.everyBeat(this::beat);
    }

    /** For the one thread of a recording's case. */
    public static SessionLoop forCase(LoadLoop loop, Schedule schedule, Journal journal) {
        return new SessionLoop(
                loop, schedule, new Audience(loop.shared.lanes.topics), randoms(loop.shared.plan), journal);
    }

    /** For all threads of a load. */
    public static Function<LoadLoop, Client.Maker> forLoad(SharedState shared) {
        LoadPlan plan = shared.plan;
        Audience audience = new Audience(shared.lanes.topics);
        List<SplittableRandom> randoms = randoms(plan);
        return loop ->
                new SessionLoop(loop, Schedule.led(plan.roster(), plan.connectFactor()), audience, randoms, null);
    }

    /** The clients run the sessions that the simulator runs for the same seed. */
    private static List<SplittableRandom> randoms(LoadPlan plan) {
        return Stream.generate(new SplittableRandom(plan.seed())::split)
                .limit(plan.roster().clients())
                .toList();
    }

    /** The length of what every topic's name begins with. */
    public static int topicStemBytes(Access access) {
        return (access.topicPrefix() + OtherWorkers.ALONE.runName() + "/").getBytes(StandardCharsets.UTF_8).length;
    }

    @Override
    public Client make(int number, @Nullable InetAddress source) {
        SessionClient client = new SessionClient(this, number, source, randoms.get(number));
        clients.add(client);
        return client;
    }

    private void beat(double nowMs) {
        while (!underWay.isEmpty() && nowMs - underWay.iterator().next().sentMs > loop.shared.deadlineMs) {
            LiveCall overdue = underWay.iterator().next();
            overdue.timer.expire(overdue, nowMs);
        }
        if (journal != null) {
            journal.beat(nowMs);
        }
    }

    /** Has the stages of a case do what is due. */
    public void fire() {
        all.schedule().fire(clients, loop.shared.nowMs());
    }

    /** Closes every connection at once. */
    public void abort() {
        loop.everyBeat(nowMs -> {});
        clients.forEach(SessionClient::abort);
    }
}
