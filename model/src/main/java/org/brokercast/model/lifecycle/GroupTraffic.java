package org.brokercast.model.lifecycle;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.Collectors;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Session;
import org.brokercast.model.session.Step;
import org.brokercast.model.workload.ClientSetup;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Rate;
import org.jspecify.annotations.Nullable;

/**
 * What one group's clients do on average, while the broker keeps up. Each stream that a profile lists has an entry of its
 * own, whose group has the stream's payload and QoS, and holds no connection.
 *
 * @param sessions a fair sample of its sessions; none for a group that only listens
 * @param steps those of that sample in order, with the tidying after each session
 * @param counts how many of those steps each operation has
 * @param gapMs the mean pause from one of those operations to the next
 * @param connections how many of its clients are connected
 * @param subscriptions how many its connected clients hold together
 */
public record GroupTraffic(
        Group group,
        int clients,
        List<Session> sessions,
        List<Step> steps,
        Map<Operation, Long> counts,
        double gapMs,
        double connections,
        double subscriptions,
        @Nullable MessageStream stream) {
    private static final int SAMPLED_STEPS = 4000;
    private static final int LEAST_SESSIONS = 4;

    /** A client that stays is looked at after so many sessions, as in a recording. */
    private static final int SESSIONS_TO_SETTLE = 2;

    /** Even a client that does not think takes a moment. */
    private static final double LEAST_PAUSE_MS = 0.01;

    /** Clients ping after this share of their keep-alive. */
    private static final double PING_SHARE = 0.75;

    static GroupTraffic of(Group group, int clients) {
        if (!group.active() || !group.streams().isEmpty()) {
            return new GroupTraffic(
                    group,
                    clients,
                    List.of(),
                    List.of(),
                    Map.of(),
                    Double.POSITIVE_INFINITY,
                    clients,
                    (double) clients * group.filters().size(),
                    null);
        }
        SplittableRandom random = new SplittableRandom(1);
        List<Session> sessions = new ArrayList<>();
        List<Step> steps = new ArrayList<>();
        double ms = 0;
        double connectedMs = 0;
        double subscriptionMs = 0;
        while (sessions.size() < LEAST_SESSIONS || steps.size() < SAMPLED_STEPS) {
            Efsm walker = new Efsm(group);
            Efsm state = new Efsm(group);
            int setUp = 1 + group.filters().size();
            for (int taken = 0;
                    group.habit() == Group.Habit.STAY && taken < setUp + (SESSIONS_TO_SETTLE - 1) * group.length();
                    taken += group.length()) {
                walker.walk(random::nextDouble).steps().forEach(step -> state.apply(step.operation(), step.topic()));
            }
            Session session = walker.walk(random::nextDouble);
            for (Step step : session.steps()) {
                double pauseMs = Math.max(LEAST_PAUSE_MS, step.thinkMs());
                ms += pauseMs;
                connectedMs += state.connected() ? pauseMs : 0;
                subscriptionMs += state.connected() ? pauseMs * state.subscriptions() : 0;
                state.apply(step.operation(), step.topic());
                steps.add(step);
            }
            if (group.habit() == Group.Habit.VISIT) {
                state.tidying().forEach(operation -> steps.add(Step.immediate(operation)));
            }
            sessions.add(session);
        }
        // The pauses that were drawn scatter around a mean that is known.
        long paused = steps.stream().filter(step -> step.thinkMs() > 0).count();
        double gapMs = Math.max(LEAST_PAUSE_MS, group.gapMs() * (double) paused / steps.size());
        return new GroupTraffic(
                group,
                clients,
                List.copyOf(sessions),
                List.copyOf(steps),
                steps.stream().collect(Collectors.groupingBy(Step::operation, Collectors.counting())),
                gapMs,
                clients * connectedMs / ms,
                clients * subscriptionMs / ms,
                null);
    }

    static GroupTraffic of(MessageStream stream, Group group, int clients, double perSecond) {
        Group sender = group.with(plain -> plain.streams(List.of())
                .filters(List.of())
                .setup(ClientSetup.USUAL)
                .rate(new Rate(1))
                .payload(stream.payload())
                .qos(stream.qos()));
        return new GroupTraffic(
                sender,
                clients,
                List.of(),
                List.of(new Step(Operation.PUBLISH, 0, 1, 0)),
                Map.of(Operation.PUBLISH, 1L),
                1000.0 * clients / perSecond,
                0,
                0,
                stream);
    }

    /** Whether its operations keep coming one by one, and not in bursts. */
    public boolean flows() {
        return perSecond() > 0 && (stream == null || !stream.bursts());
    }

    /** The operations of all its clients. */
    public double perSecond() {
        return 1000.0 * clients / gapMs;
    }

    public double perSecond(Operation operation) {
        return steps.isEmpty() ? 0 : perSecond() * (double) counts.getOrDefault(operation, 0L) / steps.size();
    }

    public double pingsPerSecond() {
        return group.keepAliveSeconds() == 0 ? 0 : connections / (PING_SHARE * group.keepAliveSeconds());
    }
}
