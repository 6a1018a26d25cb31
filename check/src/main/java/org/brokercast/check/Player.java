package org.brokercast.check;

import java.time.Duration;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.brokercast.check.ScenarioStep.Deed;
import org.brokercast.model.Countdown;

/**
 * Plays one scenario on a broker, and tells the oracle what happens. A step is over when it is answered, all that it made
 * due has come, and every connection has answered a ping.
 */
final class Player implements Oracle.Listener {
    private final Scenario scenario;
    private final ScenarioConnections connections;
    private final Set<Rule> tolerated;
    private final BrokerPace pace;
    private final Runnable restart;
    private final Oracle oracle;
    private final Transcript transcript;
    private final ScenarioClients clients;
    private final Map<Situation, Long> seen = new HashMap<>();

    /** A breach of a {@code tolerated} rule does not end the play, unless it derails it. */
    Player(Scenario scenario, ScenarioConnections connections, Set<Rule> tolerated, BrokerPace pace, Runnable restart) {
        this.scenario = scenario;
        this.connections = connections;
        this.tolerated = tolerated;
        this.pace = pace;
        this.restart = restart;
        this.oracle = new Oracle(scenario.protocol(), this);
        this.transcript = new Transcript(scenario);
        this.clients = new ScenarioClients(connections, oracle, this, transcript);
        connections.beforeEvent = oracle.timers::advance;
    }

    /** Leaves nothing behind on a broker that still answers. */
    PlayResult play() {
        List<ScenarioStep> steps = scenario.steps();
        try {
            for (int first = 0; first < steps.size(); first = transcript.at + 1) {
                transcript.at = Burst.last(steps, first);
                playStep(first);
            }
            return new PlayResult(scenario, transcript, connections.log, null, null, seen, connections.timeouts);
        } catch (PlayEnded first) {
            PlayEnded end = oracle.timers.overlapped() ? PlayEnded.tooSlow() : causeOf(first);
            return new PlayResult(
                    scenario.with(begun()),
                    transcript,
                    connections.log,
                    end.fault(),
                    end.fault() == null ? end.getMessage() : null,
                    seen,
                    connections.timeouts);
        } finally {
            Cleanup.clean(connections, clients.opened, begun());
        }
    }

    private List<ScenarioStep> begun() {
        return scenario.steps().subList(0, Math.min(scenario.steps().size(), transcript.at + 1));
    }

    private void playStep(int first) {
        ScenarioStep step = scenario.steps().get(first);
        Countdown time = new Countdown(Duration.ZERO);
        oracle.timers.stepBegins();

        if (step.is(Deed.BURST)) {
            List<ScenarioStep> burst = scenario.steps().subList(first, transcript.at + 1);
            new Burst(clients, oracle, transcript).play(burst, transcript.messages.subList(first, transcript.at + 1));
            Burst.situations(burst).forEach(this::saw);
        } else {
            perform(step, transcript.messages.get(first));
        }
        pingAll();
        if (!(step instanceof ScenarioStep.Wait || step instanceof ScenarioStep.Offend || step.is(Deed.RESTART))) {
            pace.stepTook(time.spent());
        }
        settle(connections.timeouts.careful()
                || transcript.at == scenario.steps().size() - 1);
        oracle.timers.confirm();
        oracle.timers.advance();
    }

    /** A will is right where the broker has closed its connection, and news of that may come after the will itself. */
    private PlayEnded causeOf(PlayEnded end) {
        Fault fault = end.fault();
        if (fault == null || fault.rule() != Rule.WILL) {
            return end;
        }
        clients.hold();
        try {
            pingAll();
            return end;
        } catch (PlayEnded closed) {
            return closed;
        }
    }

    private void perform(ScenarioStep step, List<Message> messages) {
        String client = step.client();
        if (step instanceof ScenarioStep.Connect connect) {
            clients.connect(connect, messages.stream().findFirst().orElse(null), false)
                    .run();
        } else if (step instanceof ScenarioStep.Subscribe subscribe) {
            AtomicInteger granted = new AtomicInteger();
            clients.hold();
            clients.get(client).subscribe(subscribe, granted::set);
            clients.get(client).awaitAnswers(0);
            transcript.hear(client + " is granted QoS " + granted);
            oracle.subscribed(subscribe, granted.get());
            clients.release();
        } else if (step instanceof ScenarioStep.Unsubscribe unsubscribe) {
            clients.get(client).unsubscribe(unsubscribe);
            clients.get(client).awaitAnswers(0);
            oracle.unsubscribed(unsubscribe);
        } else if (step instanceof ScenarioStep.Publish publish) {
            messages.forEach(oracle::publishing);
            messages.forEach(message -> clients.get(client).publish(message, publish.resend()));
            clients.get(client).awaitAnswers(0);
        } else if (step instanceof ScenarioStep.Wait wait) {
            pass(Duration.ofSeconds(wait.seconds()));
        } else if (step instanceof ScenarioStep.Offend offend) {
            clients.offend(client, offend.offence());
        } else {
            act((ScenarioStep.Act) step);
        }
    }

    private void act(ScenarioStep.Act step) {
        switch (step.deed()) {
            case DISCONNECT, DROP -> clients.leave(step);
            case STALL -> clients.stall(step.client());
            case CATCH_UP, REJECT -> clients.catchUp(step.client(), step.is(Deed.REJECT));
            case FALL_SILENT -> clients.fallSilent(step.client());
            case RESTART -> clients.restart(restart);
            case BURST -> throw new IllegalArgumentException("A burst is played as a whole.");
        }
    }

    private void pass(Duration time) {
        oracle.timers.pass(time, connections, () -> settle(false));
        oracle.waited();
        if (clients.connected().stream().anyMatch(connection -> connection.outlastsItsKeepAlive(time))) {
            saw(KeepAliveRules.Seen.CONNECTION_KEPT_ALIVE);
        }
    }

    private void pingAll() {
        Collection<ScenarioClient> connected = clients.connected();
        connected.forEach(ScenarioClient::ping);
        connected.forEach(ScenarioClient::awaitPong);
    }

    private void settle(boolean linger) {
        for (Optional<Fault> owed = oracle.owed(); owed.isPresent(); owed = oracle.owed()) {
            Optional<Fault> first = owed;
            if (!connections.await(
                    () -> !oracle.owed().equals(first),
                    connections.timeouts.with(first.get().rule()))) {
                fault(first.get());
                oracle.waive();
            }
        }
        connections.await(() -> !linger && !oracle.hopes(), connections.timeouts.grace());
        oracle.stopHoping();
        // The broker has now read the acknowledgements too.
        pingAll();
    }

    @Override
    public void fault(Fault fault) {
        if (!tolerated.contains(fault.rule()) || fault.rule().derails()) {
            throw new PlayEnded(fault);
        }
    }

    @Override
    public void saw(Situation situation) {
        seen.merge(situation, 1L, Long::sum);
    }
}
