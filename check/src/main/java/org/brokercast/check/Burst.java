package org.brokercast.check;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.brokercast.check.ScenarioStep.Deed;
import org.jspecify.annotations.Nullable;

/**
 * Plays the steps that clients send without waiting for answers. Each client's steps go out in one write. Where a client
 * begins a second burst at once, that write also holds the PUBRELs of its first.
 */
final class Burst {
    private final ScenarioClients clients;
    private final Oracle oracle;
    private final Transcript transcript;
    private final List<Runnable> welcomes = new ArrayList<>();
    private final List<Message> messages = new ArrayList<>();
    private final List<Runnable> subscriptions = new ArrayList<>();

    private @Nullable ScenarioClient writing;

    Burst(ScenarioClients clients, Oracle oracle, Transcript transcript) {
        this.clients = clients;
        this.oracle = oracle;
        this.transcript = transcript;
    }

    /** The index of the last step that is played together with the one at {@code first}. */
    static int last(List<ScenarioStep> steps, int first) {
        Set<String> begun = new HashSet<>();
        String client = "";
        int next = first;
        for (; next < steps.size(); next++) {
            ScenarioStep step = steps.get(next);
            if (step.is(Deed.BURST)) {
                client = step.client();
                continue;
            }
            // A client that takes over its own connection would never learn whether the broker took its messages.
            boolean fits = step instanceof ScenarioStep.Connect
                    ? !begun.contains(client)
                    : step.name().isPresent();
            if (!fits || !step.client().equals(client)) {
                break;
            }
            begun.add(client);
        }
        return Math.max(first, next - 1);
    }

    /** The situations that the steps of one burst bring about. */
    static Set<Situation> situations(List<ScenarioStep> burst) {
        Set<Situation> seen = new HashSet<>();
        for (int i = 1; i < burst.size(); i++) {
            ScenarioStep step = burst.get(i);
            if (step instanceof ScenarioStep.Publish) {
                seen.add(BurstRules.Seen.BURST_OF_MESSAGES);
            } else if (step instanceof ScenarioStep.Connect) {
                seen.add(BurstRules.Seen.BURST_WITH_A_CONNECT);
            } else if (step.name().isPresent()) {
                seen.add(BurstRules.Seen.BURST_WITH_A_SUBSCRIPTION);
            } else if (step.client().equals(burst.get(i - 1).client())) {
                seen.add(BurstRules.Seen.BURST_AFTER_RELEASES);
            }
        }
        return seen;
    }

    /** Tells the oracle afterwards, since only the answers say what the steps have done.  */
    void play(List<ScenarioStep> steps, List<List<Message>> ofSteps) {
        oracle.race(true);
        clients.hold();
        for (int i = 0; i < steps.size(); i++) {
            write(steps.get(i), ofSteps.get(i));
        }
        Optional.ofNullable(writing).ifPresent(ScenarioClient::flush);
        welcomes.forEach(Runnable::run);
        messages.forEach(oracle::publishing);
        clients.connected().forEach(connection -> connection.awaitAnswers(0));
        subscriptions.forEach(Runnable::run);
        oracle.race(false);
        clients.release();
    }

    private void write(ScenarioStep step, List<Message> ofStep) {
        if (step instanceof ScenarioStep.Connect connect) {
            Optional.ofNullable(writing).ifPresent(ScenarioClient::flush);
            welcomes.add(clients.connect(connect, ofStep.stream().findFirst().orElse(null), true));
            writing = clients.get(step.client());

        } else if (step instanceof ScenarioStep.Publish) {
            ofStep.forEach(message -> clients.get(step.client()).publish(message, false));
            messages.addAll(ofStep);

        } else if (step instanceof ScenarioStep.Subscribe subscribe) {
            AtomicInteger granted = new AtomicInteger();
            clients.get(step.client()).subscribe(subscribe, granted::set);
            subscriptions.add(() -> {
                transcript.hear(step.client() + " is granted QoS " + granted);
                oracle.subscribed(subscribe, granted.get());
            });

        } else if (step instanceof ScenarioStep.Unsubscribe unsubscribe) {
            clients.get(step.client()).unsubscribe(unsubscribe);
            subscriptions.add(() -> oracle.unsubscribed(unsubscribe));
        } else {
            begin(clients.find(step.client())
                    .filter(clients.connected()::contains)
                    .orElse(null));
        }
    }

    private void begin(@Nullable ScenarioClient next) {
        ScenarioClient before = writing;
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
