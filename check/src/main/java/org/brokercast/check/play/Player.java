package org.brokercast.check.play;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.brokercast.check.oracle.Oracle;
import org.brokercast.check.oracle.PlayEnded;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.Scenario;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.check.scenario.Transcript;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.check.standard.Seen;
import org.brokercast.check.standard.Situation;
import org.brokercast.model.Countdown;
import org.jspecify.annotations.Nullable;

/**
 * Plays one scenario on a broker, and tells the oracle what happens. A step is over when it is answered, all that it made
 * due has come, and every connection has answered a ping.
 */
final class Player implements Oracle.Listener {
    private final Scenario scenario;
    private final PlayNetwork network;
    private final Set<Rule> tolerated;
    private final BrokerPace pace;
    private final Runnable restart;
    private final Oracle oracle;
    private final Transcript transcript;
    private final PlayClients clients;
    private final Map<Situation, Long> seen = new HashMap<>();

    /** A breach of a {@code tolerated} rule does not end the play, unless it derails it. */
    Player(Scenario scenario, PlayNetwork network, Set<Rule> tolerated, BrokerPace pace, Runnable restart) {
        this.scenario = scenario;
        this.network = network;
        this.tolerated = tolerated;
        this.pace = pace;
        this.restart = restart;
        this.oracle = new Oracle(scenario.protocol(), this);
        this.transcript = new Transcript(scenario);
        this.clients = new PlayClients(network, oracle, this, transcript);
        network.beforeEvent = oracle.timers()::advance;
    }

    /** Leaves nothing behind on a broker that still answers. */
    PlayResult play() {
        try {
            for (int first = 0; first < scenario.steps().size(); first = scenario.burstEnd(first) + 1) {
                playStep(first, scenario.burstEnd(first));
            }
            return new PlayResult(scenario, transcript.lines(), network.log, null, seen, network.timeouts);
        } catch (PlayEnded first) {
            PlayEnded end = oracle.timers().overlapped() ? PlayEnded.tooSlow() : causeOf(first);
            return new PlayResult(transcript.begun(), transcript.lines(), network.log, end, seen, network.timeouts);
        } finally {
            network.cleanup.run(network);
        }
    }

    private void playStep(int first, int last) {
        transcript.reach(last);
        ScenarioStep step = scenario.steps().get(first);
        Countdown time = new Countdown(Duration.ZERO);
        oracle.timers().stepBegins();

        if (step.is(Deed.BURST)) {
            playBurst(first, last);
            scenario.burstSituations(first).forEach(this::saw);
        } else {
            perform(step, first);
        }
        pingAll();
        if (!(step instanceof ScenarioStep.Wait || step instanceof ScenarioStep.Offend || step.is(Deed.RESTART))) {
            pace.stepTook(time.spent());
        }
        settle(network.timeouts.careful() || last == scenario.steps().size() - 1);
        oracle.timers().confirm();
        oracle.timers().advance();
    }

    /** A will is right where the broker has closed its connection, and news of that may come after the will itself. */
    private PlayEnded causeOf(PlayEnded end) {
        if (end.fault == null || end.fault.rule() != Rule.WILL) {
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

    private void perform(ScenarioStep step, int index) {
        String client = step.client();
        if (step instanceof ScenarioStep.Connect connect) {
            clients.connect(connect, will(index), false).run();
        } else if (step instanceof ScenarioStep.Subscribe subscribe) {
            clients.hold();
            Runnable tellOracle = clients.subscribe(subscribe);
            clients.get(client).awaitAnswers(0);
            tellOracle.run();
            clients.release();
        } else if (step instanceof ScenarioStep.Unsubscribe unsubscribe) {
            clients.get(client).unsubscribe(unsubscribe);
            clients.get(client).awaitAnswers(0);
            oracle.unsubscribed(unsubscribe);
        } else if (step instanceof ScenarioStep.Publish publish) {
            List<Message> messages = transcript.messages(index);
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

    /** Each client's steps go out in one write. The oracle is told afterwards, since only the answers say what they have done. */
    private void playBurst(int first, int last) {
        List<Runnable> welcomes = new ArrayList<>();
        List<Message> messages = new ArrayList<>();
        List<Runnable> subscriptions = new ArrayList<>();
        oracle.race(true);
        clients.hold();
        for (int i = first; i <= last; i++) {
            ScenarioStep step = scenario.steps().get(i);
            if (step instanceof ScenarioStep.Connect connect) {
                clients.flush();
                welcomes.add(clients.connect(connect, will(i), true));
            } else if (step instanceof ScenarioStep.Publish) {
                transcript
                        .messages(i)
                        .forEach(message -> clients.get(step.client()).publish(message, false));
                messages.addAll(transcript.messages(i));
            } else if (step instanceof ScenarioStep.Subscribe subscribe) {
                subscriptions.add(clients.subscribe(subscribe));
            } else if (step instanceof ScenarioStep.Unsubscribe unsubscribe) {
                clients.get(step.client()).unsubscribe(unsubscribe);
                subscriptions.add(() -> oracle.unsubscribed(unsubscribe));
            } else {
                clients.gather(step.client());
            }
        }
        clients.flush();
        welcomes.forEach(Runnable::run);
        messages.forEach(oracle::publishing);
        clients.connected().forEach(connection -> connection.awaitAnswers(0));
        subscriptions.forEach(Runnable::run);
        oracle.race(false);
        clients.release();
    }

    private @Nullable Message will(int index) {
        return transcript.messages(index).stream().findFirst().orElse(null);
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
        oracle.timers().pass(time, network.timeouts::with, network::listen, () -> settle(false));
        oracle.waited();
        if (clients.connected().stream().anyMatch(connection -> connection.outlastsItsKeepAlive(time))) {
            saw(Seen.CONNECTION_KEPT_ALIVE);
        }
    }

    private void pingAll() {
        Collection<ClientConnection> connected = clients.connected();
        connected.forEach(ClientConnection::ping);
        connected.forEach(ClientConnection::awaitPong);
    }

    private void settle(boolean linger) {
        for (Optional<Fault> owed = oracle.owed(); owed.isPresent(); owed = oracle.owed()) {
            Optional<Fault> first = owed;
            if (!network.await(
                    () -> !oracle.owed().equals(first),
                    network.timeouts.with(first.get().rule()))) {
                fault(first.get());
                oracle.waive();
            }
        }
        network.await(() -> !linger && !oracle.hopes(), network.timeouts.grace());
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
