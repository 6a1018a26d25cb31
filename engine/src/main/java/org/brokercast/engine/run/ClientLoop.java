package org.brokercast.engine.run;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.model.lifecycle.FeatureTracker;
import org.brokercast.model.recording.Traffic;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/** One thread's clients, and the heartbeat that ends their overdue operations. Call it on that thread alone. */
final class ClientLoop {
    private final CaseControl control;
    private final ClientContext context;
    private final List<LiveClient> clients = new ArrayList<>();

    /** Those with an operation under way, the oldest first. */
    private final Set<OperationTimer> waiting = new LinkedHashSet<>();

    private @Nullable Future<?> heartbeat;

    /** The clients run the sessions that the simulator runs for the same seed. */
    ClientLoop(CaseControl control, ClientThread thread, Naming naming, Access access, long seed) {
        Roster roster = control.spec.roster();
        FeatureTracker load = new FeatureTracker(roster, naming.topicStem().getBytes(StandardCharsets.UTF_8).length);
        this.control = control;
        this.context = new ClientContext(
                control,
                thread,
                naming,
                load,
                new Deliveries(load.topics(), control.deadlineNanos, thread.nanos()),
                new LagClock(thread.nanos()),
                new CaseMessages(roster, load.topics(), access, naming));
        SplittableRandom random = new SplittableRandom(seed);
        for (int i = 0; i < roster.clients(); i++) {
            clients.add(new LiveClient(context, waiting, i, roster.group(i), random.split()));
        }
    }

    void start() {
        control.start(context.thread().nanos());
        clients.forEach(LiveClient::start);
        beat();
    }

    private void beat() {
        long now = context.thread().nanos();
        context.lag().beat(now);
        heartbeat = context.after(LagClock.INTERVAL_NANOS, this::beat);
        boolean expired = true;
        while (expired && !waiting.isEmpty()) {
            expired = waiting.iterator().next().expire(now);
        }
        context.deliveries().beat(now);
        if (control.advance(now)) {
            stop();
        }
    }

    /** Lets operations under way end, and tidies up. */
    void stop() {
        if (!control.stopping()) {
            control.stop();
            clients.forEach(client -> client.stop(context.elapsedMs()));
        }
    }

    /** Closes every connection at once. */
    void abort() {
        if (heartbeat != null) {
            heartbeat.cancel(false);
        }
        clients.forEach(LiveClient::abort);
    }

    /** Call it once the case has ended. */
    CaseAccount account() {
        return context.deliveries().account();
    }

    Traffic traffic() {
        return control.throughput.traffic(account().messages());
    }
}
