package org.brokercast.bench;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.brokercast.bench.broker.Broker;
import org.brokercast.bench.client.Dialer;
import org.brokercast.bench.client.Endpoint;
import org.brokercast.bench.client.Failure;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;

/** Waits until a broker answers with a CONNACK, and says why where it does not. */
final class Readiness {
    private static final Duration BOOT_PATIENCE = Duration.ofMinutes(2);
    private static final Duration BOOT_PROBE = Duration.ofSeconds(5);
    private static final long BOOT_POLL_MS = 100;

    private Readiness() {}

    static void await(Broker broker, Dialer dialer, Settings settings, Progress progress) {
        boolean booting = broker.info().launched();
        Duration eachTry = booting ? BOOT_PROBE : settings.deadline();
        Countdown patience = new Countdown(booting ? BOOT_PATIENCE : Duration.ZERO);
        for (Optional<Failure> failure = dialer.probe(eachTry); failure.isPresent(); failure = dialer.probe(eachTry)) {
            broker.death().ifPresent(how -> {
                throw new MachineException("The broker did not start: " + how);
            });
            Failure why = failure.get();
            if (settings.protocol() == Protocol.V5 && speaksOnly311(dialer, why, eachTry)) {
                throw dialer.unusable("it speaks MQTT 3.1.1 only. Add --protocol 3.1.1");
            }
            if (patience.expired() || why.kind() == Failure.Kind.BROKER || why.kind() == Failure.Kind.MACHINE) {
                throw dialer.unusable(
                        why.message() + (why.kind() == Failure.Kind.CONNECTION ? remedy(dialer.endpoint(), why) : ""));
            }
            progress.update("Starting the broker", patience.left());
            try {
                Thread.sleep(BOOT_POLL_MS);
            } catch (InterruptedException e) {
                throw new CancellationException("interrupted");
            }
        }
    }

    /** An older broker hangs up on MQTT 5. The last try tells that from one that has just become ready. */
    private static boolean speaksOnly311(Dialer dialer, Failure why, Duration patience) {
        return why.message().matches(".*(closed by the broker|reset|protocol version|not valid MQTT).*")
                && dialer.probe(Protocol.V311, patience).isEmpty()
                && dialer.probe(patience).isPresent();
    }

    private static String remedy(Endpoint endpoint, Failure why) {
        boolean hungUp = why.message().matches(".*(closed|reset|pipe).*");
        if (hungUp && endpoint.scheme().secure()) {
            return ". Check that this port speaks TLS, and whether it wants a client certificate (--cert, --key)";
        }
        return hungUp
                ? ". Check that this port speaks " + endpoint.scheme() + "://"
                : ". Check that it is running, and its address";
    }
}
