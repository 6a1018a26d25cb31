package org.brokercast.engine;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.BooleanSupplier;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.Cap;

/** Waits until a broker answers with a CONNACK, and says why where it does not. One that we started must also pass a message on. */
public final class Readiness {
    private static final Duration BOOT_PATIENCE = Duration.ofMinutes(2);
    private static final Duration BOOT_PROBE = Duration.ofSeconds(5);
    private static final long BOOT_POLL_MS = 100;

    /** Any broker boots within the patience on this share of a core. */
    private static final double PERCENT_TO_BOOT = 25;

    /** For so long after its first answer, a broker that we started may refuse or ignore what it will later do. */
    private static final Duration SETTLING_TIME = Duration.ofSeconds(10);

    private static final Duration FIRST_WAIT = Duration.ofMillis(500);

    private Readiness() {}

    /** {@code booted} says whether the broker itself has reported the end of its boot, where it does so. */
    public static void await(
            Broker broker, BooleanSupplier booted, Dialer dialer, Settings settings, Progress progress) {
        boolean booting = broker.info().launched();
        long slowness = slowness(broker.info().cap());
        Countdown patience = new Countdown(booting ? BOOT_PATIENCE.multipliedBy(slowness) : Duration.ZERO);
        boolean answered = false;
        Duration eachTry = booting ? FIRST_WAIT : settings.deadline();
        while (true) {
            Countdown attempt = new Countdown(eachTry);
            Optional<Failure> failure = dialer.probe(eachTry);
            if (booting
                    && !answered
                    && failure.filter(why -> why.kind() != Failure.Kind.BROKER).isEmpty()) {
                answered = true;
                patience = new Countdown(SETTLING_TIME.multipliedBy(slowness));
            }
            // What still keeps a message from arriving after that is for the caller to find, and to tell.
            if (failure.isEmpty()
                    && (patience.expired() || (booted.getAsBoolean() && dialer.passesMessages(eachTry)))) {
                return;
            }
            broker.death().ifPresent(how -> {
                throw new MachineException("The broker did not start: " + how);
            });
            if (failure.isPresent()) {
                giveUpIfHopeless(dialer, failure.get(), eachTry, patience.expired());
            }
            if (attempt.expired()) {
                eachTry = Collections.min(List.of(eachTry.multipliedBy(2), BOOT_PROBE.multipliedBy(slowness)));
            }
            progress.update("Starting the broker", patience.left());
            try {
                Thread.sleep(BOOT_POLL_MS);
            } catch (InterruptedException e) {
                throw new CancellationException("interrupted");
            }
        }
    }

    /** A broker in a pod boots under its cap, and every wait is so many times longer. */
    private static long slowness(Cap cap) {
        return cap.limits() ? (long) Math.ceil(PERCENT_TO_BOOT / cap.percent()) : 1;
    }

    private static void giveUpIfHopeless(Dialer dialer, Failure why, Duration eachTry, boolean outOfTime) {
        if (dialer.protocol() == Protocol.V5 && speaksOnly311(dialer, why, eachTry)) {
            throw dialer.unusable("it speaks MQTT 3.1.1 only. Add " + Setting.PROTOCOL.at("3.1.1"));
        }
        if (outOfTime || why.kind() == Failure.Kind.MACHINE) {
            throw dialer.unusable(
                    why.message() + (why.kind() == Failure.Kind.CONNECTION ? remedy(dialer.endpoint(), why) : ""));
        }
    }

    /** An older broker hangs up on MQTT 5. The last try tells that from one that has just become ready. */
    private static boolean speaksOnly311(Dialer dialer, Failure why, Duration patience) {
        return (why.cause() == Failure.Cause.HUNG_UP || why.cause() == Failure.Cause.OTHER_PROTOCOL)
                && dialer.probe(Protocol.V311, patience).isEmpty()
                && dialer.probe(patience).isPresent();
    }

    private static String remedy(Endpoint endpoint, Failure why) {
        boolean hungUp = why.cause() == Failure.Cause.HUNG_UP;
        if (hungUp && endpoint.scheme().secure()) {
            return ". Check that this port speaks TLS, and whether it wants a client certificate (" + Setting.CERT
                    + ", " + Setting.KEY + ")";
        }
        return hungUp
                ? ". Check that this port speaks " + endpoint.scheme() + "://"
                : ". Check that it is running, and its address";
    }
}
