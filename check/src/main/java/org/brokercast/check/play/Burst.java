package org.brokercast.check.play;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.brokercast.check.oracle.Oracle;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.scenario.Transcript;
import org.jspecify.annotations.Nullable;

/**
 * Plays the steps that clients send without waiting for answers. Each client's steps go out in one write. Where a client
 * begins a second burst at once, that write also holds the PUBRELs of its first.
 */
final class Burst {
    private final PlayClients clients;
    private final Oracle oracle;
    private final Transcript transcript;
    private final List<Runnable> welcomes = new ArrayList<>();
    private final List<Message> messages = new ArrayList<>();
    private final List<Runnable> subscriptions = new ArrayList<>();

    private @Nullable ClientConnection writing;

    Burst(PlayClients clients, Oracle oracle, Transcript transcript) {
        this.clients = clients;
        this.oracle = oracle;
        this.transcript = transcript;
    }

    /** Tells the oracle afterwards, since only the answers say what the steps have done. */
    void play(List<ScenarioStep> steps, int first, int last) {
        oracle.race(true);
        clients.hold();
        for (int i = first; i <= last; i++) {
            write(steps.get(i), transcript.messages(i));
        }
        Optional.ofNullable(writing).ifPresent(ClientConnection::flush);
        welcomes.forEach(Runnable::run);
        messages.forEach(oracle::publishing);
        clients.connected().forEach(connection -> connection.awaitAnswers(0));
        subscriptions.forEach(Runnable::run);
        oracle.race(false);
        clients.release();
    }

    private void write(ScenarioStep step, List<Message> ofStep) {
        if (step instanceof ScenarioStep.Connect connect) {
            Optional.ofNullable(writing).ifPresent(ClientConnection::flush);
            welcomes.add(clients.connect(connect, ofStep.stream().findFirst().orElse(null), true));
            writing = clients.get(step.client());

        } else if (step instanceof ScenarioStep.Publish) {
            ofStep.forEach(message -> clients.get(step.client()).publish(message, false));
            messages.addAll(ofStep);

        } else if (step instanceof ScenarioStep.Subscribe subscribe) {
            subscriptions.add(clients.subscribe(subscribe));

        } else if (step instanceof ScenarioStep.Unsubscribe unsubscribe) {
            clients.get(step.client()).unsubscribe(unsubscribe);
            subscriptions.add(() -> oracle.unsubscribed(unsubscribe));
        } else {
            begin(clients.find(step.client())
                    .filter(clients.connected()::contains)
                    .orElse(null));
        }
    }

    private void begin(@Nullable ClientConnection next) {
        ClientConnection before = writing;
        writing = next;
        if (before != null) {
            before.flush();
        }
        if (next != null) {
            next.gather();
        }
        if (next != null && next == before) {
            next.awaitReceipts();
        }
    }
}
