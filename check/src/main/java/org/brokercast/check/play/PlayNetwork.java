package org.brokercast.check.play;

import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.apache.commons.lang3.Strings;
import org.brokercast.check.oracle.PlayEnded;
import org.brokercast.check.packets.PacketLog;
import org.brokercast.check.packets.PacketTap;
import org.brokercast.check.scenario.TopicNames;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.mqtt.RunName;
import org.brokercast.model.Countdown;

/** The connections of one play, under a name of their own. What they hear is handled on the playing thread, in order. */
final class PlayNetwork {
    private static final int MOST_WAITING_EVENTS = 20_000;

    final Protocol protocol;
    final Timeouts timeouts;
    private final Dialer dialer;
    private final String run = RunName.random();
    final PacketLog log = new PacketLog(run);
    final Cleanup cleanup = new Cleanup();

    /** The broker's Receive Maximum, for a client that has no CONNACK yet. */
    final int receiveMaximum;

    /** Runs before each event is handled. */
    Runnable beforeEvent = () -> {};

    private final Map<String, String> assignedIds = new HashMap<>();
    private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>(MOST_WAITING_EVENTS);
    private final CheckDeadlines budget;
    private Countdown allowed;
    private volatile boolean flooded;

    PlayNetwork(Dialer dialer, Protocol protocol, Timeouts timeouts, CheckDeadlines budget, int receiveMaximum) {
        this.receiveMaximum = receiveMaximum;
        this.budget = budget;
        this.allowed = budget.play();
        this.dialer = dialer;
        this.protocol = protocol;
        this.timeouts = timeouts;
    }

    /** A scenario's topic or filter, as the broker sees it. */
    String real(String name) {
        return dialer.access().topicPrefix() + name.replace(TopicNames.RUN, run);
    }

    /** The reverse of {@link #real}. */
    String written(String topic) {
        return Strings.CS.removeStart(topic, dialer.access().topicPrefix()).replace(run, TopicNames.RUN);
    }

    String clientId(String client) {
        return assignedIds.getOrDefault(client, dialer.access().clientIdPrefix() + "bc" + run + client);
    }

    /** From now on a client goes by the id that the broker gave it. Returns false if that is another client's. */
    boolean assign(String client, String id) {
        boolean fresh = !assignedIds.containsValue(id);
        assignedIds.put(client, id);
        return fresh;
    }

    /** How much larger the topic prefix makes a PUBLISH. */
    int prefixBytes() {
        return dialer.access().topicPrefix().getBytes(StandardCharsets.UTF_8).length;
    }

    MqttChannel dial(
            String client, MqttMessageBuilders.ConnectBuilder connect, MqttChannel.Listener listener, PacketTap tap) {
        return dialer.channel(client.charAt(0) - 'A', connect, this::post, listener, tap);
    }

    /** Makes a task an event, again and again. */
    Future<?> every(Duration period, Runnable task) {
        return dialer.thread()
                .scheduleAtFixedRate(() -> post(task), period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** From now on the play may use the time that the budget keeps for cleaning up. */
    void beginCleanup() {
        allowed = budget.cleanup();
        beforeEvent = () -> {};
        log.end();
    }

    /** May be called on any thread. */
    void post(Runnable event) {
        if (!events.offer(event)) {
            flooded = true;
        }
    }

    /** Handles events for a while. */
    void listen(Duration time) {
        await(() -> false, time);
    }

    /** Handles events until the condition holds, and says whether it came to that in time. */
    boolean await(BooleanSupplier done, Duration most) {
        Countdown time = new Countdown(most);
        while (!done.getAsBoolean()) {
            if (flooded) {
                flooded = false;
                events.clear();
                throw new PlayEnded(
                        Fault.proven(Rule.PROTOCOL, "a few packets", "over " + MOST_WAITING_EVENTS + " at once"));
            }
            try {
                Runnable event = events.poll(
                        Math.min(time.left().toNanos(), allowed.left().toNanos()), TimeUnit.NANOSECONDS);
                if (allowed.expired()) {
                    throw new CheckDeadlines.Spent();
                } else if (event == null) {
                    return false;
                }
                beforeEvent.run();
                event.run();
            } catch (InterruptedException e) {
                throw new CancellationException("interrupted");
            }
        }
        return true;
    }

    /** The same, and a fault if the time for its rule runs out. */
    void require(BooleanSupplier done, Fault otherwise) {
        if (!await(done, timeouts.with(otherwise.rule()))) {
            throw new PlayEnded(otherwise);
        }
    }
}
