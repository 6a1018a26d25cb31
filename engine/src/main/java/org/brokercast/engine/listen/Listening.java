package org.brokercast.engine.listen;

import java.time.Duration;
import java.util.List;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Budget;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.capture.Capture;

/** Makes a capture with one subscriber, which asks for MQTT 5 and QoS 2, and takes less where the broker offers no more. */
public final class Listening {
    private static final Duration PATIENCE = Duration.ofSeconds(10);

    private Listening() {}

    /** Listens to all topics below the prefix of {@code access}, until the time is over, the budget ends or the connection does. */
    public static Capture run(Endpoint endpoint, Access access, Duration time, Budget budget, Progress progress) {
        Capture capture = new Capture();
        Tap tap;
        try (Dialer dialer = new Dialer(endpoint, Protocol.V5, access, Driver.NETTY)) {
            tap = subscribe(dialer, capture, budget);
            if (tap.subscribed()) {
                progress.note("Listening to " + endpoint + " for " + Units.clock(time)
                        + ", without publishing. Ctrl-C gives the profile so far.");
            }
            Countdown clock = new Countdown(time);
            while (!clock.expired() && tap.failure() == null && !budget.over()) {
                progress.update("Listening: " + Units.counted(tap.heard(), "message"), clock.left());
                tap.pause();
            }
            tap.leave();
            budget.interrupted();
        }
        // The dialer's thread has ended, so the capture is now ours alone.
        tap.finish();
        return capture;
    }

    private static Tap subscribe(Dialer dialer, Capture capture, Budget budget) {
        Failure failure = Failure.LATE;
        for (Protocol protocol : List.of(Protocol.V5, Protocol.V311)) {
            dialer.speak(protocol);
            for (int qos = 2; qos >= 1; qos--) {
                Tap tap = Tap.open(dialer, capture, qos);
                Countdown clock = new Countdown(PATIENCE);
                while (!tap.subscribed() && tap.failure() == null && !clock.expired() && !budget.over()) {
                    tap.pause();
                }
                if (tap.subscribed() || budget.over()) {
                    return tap;
                }
                Failure told = tap.failure();
                failure = told == null ? Failure.LATE : told;
                tap.leave();
                // Some hosted brokers decline QoS 2 by silence or by hanging up.
                if (!tap.connected()) {
                    break;
                } else if (qos == 1 || failure.kind() == Failure.Kind.BROKER) {
                    throw dialer.unusable(failure.message());
                }
            }
            if (failure.cause() == Failure.Cause.IDENTITY_REFUSED || failure.cause() == Failure.Cause.OTHER) {
                break;
            }
        }
        throw dialer.unusable(failure.message());
    }
}
