package org.brokercast.check.oracle;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;
import org.jspecify.annotations.Nullable;

/** The wills of a correct broker: when each is published, and what is wrong if one comes before that. */
final class Wills {
    private final Timers timers;
    private final Oracle.Listener listener;
    private final Oracle oracle;
    private final Map<String, Message> held = new HashMap<>();
    private final Map<String, Timers.Timer> delays = new HashMap<>();
    private final Set<Message> delayed = new HashSet<>();

    /** The cancelled wills, each with the time at which its client returned. */
    private final Map<Message, Duration> returned = new HashMap<>();

    Wills(Oracle oracle, Oracle.Listener listener) {
        this.oracle = oracle;
        this.timers = oracle.timers();
        this.listener = listener;
    }

    /**
     * Comes before a CONNECT. Brokers differ on whether a takeover or a clean start publishes the will, and the standard allows
     * both readings. It is clear only that a delayed will is not sent if the session {@code continues}.
     */
    void connecting(String client, boolean continues) {

        Message will = held.remove(client);
        if (will != null && continues && will.options().has(Option.WILL_DELAY)) {
            returned.put(will, timers.now());
        } else if (will != null) {
            oracle.publish(will, Rule.WILL, false);
        }
    }

    /** Only now is it known that the broker saw the CONNECT before the delay ran out. */
    void connected(String client, @Nullable Message will) {
        Optional.ofNullable(delays.remove(client)).ifPresent(Timers.Timer::cancel);
        if (will != null) {
            held.put(client, will);
        }
    }

    /** Comes before a connection ends. */
    void leaving(String client, boolean withWill, int expirySeconds) {
        Message will = held.get(client);
        if (will == null) {
            return;
        }
        int delay = will.options().get(Option.WILL_DELAY);
        Rule rule = delay == 0 ? Rule.WILL : expirySeconds < delay ? Rule.WILL_SESSION_END : Rule.WILL_DELAY;
        Runnable publish = () -> {
            held.remove(client);
            oracle.publish(will, rule, true);
        };
        if (!withWill) {
            held.remove(client);
            listener.saw(Seen.WILL_WITHDRAWN);
        } else if (delay == 0 || expirySeconds == 0) {
            publish.run();
        } else {
            delayed.add(will);
            delays.put(
                    client, timers.start(Duration.ofSeconds(Math.min(delay, expirySeconds)), null, publish, () -> {}));
        }
    }

    /** Follows a wait. A cancelled will has been put to the test once its delay has passed. */
    void waited() {
        if (returned.entrySet().stream()
                .anyMatch(entry -> timers.now().minus(entry.getValue()).toSeconds()
                        > entry.getKey().options().get(Option.WILL_DELAY))) {
            listener.saw(Seen.CANCELLED_WILL);
        }
    }

    /** What is wrong with a will that came although it has not been published. */
    Fault premature(String client, Arrival arrival) {
        Message will = arrival.message();
        String expected = "nobody gets the will " + will;
        String came = client + " got " + arrival;
        if (returned.containsKey(will)) {
            return new Fault(
                    Rule.WILL_CANCEL, Fault.Certainty.RACY, expected + ", since its session was resumed in time", came);
        }
        return delayed.contains(will)
                ? Fault.proven(Rule.WILL_DELAY, expected + " before its delay has passed", came)
                : new Fault(Rule.WILL, Fault.Certainty.LIKELY, expected + ", since its connection did not break", came)
                        .citing("3.14.4-3");
    }
}
