package org.brokercast.smc.sim;

import java.util.Arrays;
import java.util.SplittableRandom;
import org.brokercast.model.lifecycle.Agenda;
import org.brokercast.model.lifecycle.ClientLifecycle;
import org.brokercast.model.lifecycle.FeatureTracker;
import org.brokercast.model.lifecycle.Population;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Score;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.sim.Tickets.Ticket;

/** One simulated run, which drives the clients' life cycles in virtual time. */
final class Run implements Server.Answers {
    private static final int EVENTS_PER_CHECK = 256;

    private final Simulator simulator;
    private final Schedule schedule;
    private final Score score;
    private final Simulator.Witness witness;
    private final FeatureTracker load;

    /** It holds a client that wakes under its number, and a ticket that ends under the complement of its own. */
    private final Agenda agenda;

    private final Server server;
    private final SimulatedClient[] clients;
    private final Tickets tickets = new Tickets();
    private final SplittableRandom refusals;
    private final Features features = new Features();
    private double nowMs;
    private int events;

    Run(Simulator simulator, Simulator.Task task, Scope scope, Latencies latencies, Simulator.Witness witness) {
        this.simulator = simulator;
        this.schedule = task.schedule();
        Roster roster = schedule.roster();
        this.score = new Score(roster, scope, latencies);
        this.witness = witness;
        this.load = new FeatureTracker(roster, simulator.topicStemBytes());
        this.agenda = new Agenda(roster.clients());
        Population all = new Population(roster, load, schedule, task.seed());
        SplittableRandom random = new SplittableRandom(task.seed());
        this.clients = new SimulatedClient[roster.clients()];
        Arrays.setAll(clients, i -> new SimulatedClient(i, all, random.split()));
        this.refusals = random.split();
        this.server = simulator.model().start(new Server.Context(roster, task.slowness(), random.split(), this));
    }

    Simulator.Result toEnd() {
        Arrays.stream(clients).forEach(ClientLifecycle::start);
        while (!schedule.measuring(nowMs)) {
            next();
        }
        double fromMs = nowMs;
        double cpuBeforeMs = server.cpuMs(nowMs);
        while (!schedule.over(nowMs)) {
            next();
        }
        return new Simulator.Result(score, 100 * (server.cpuMs(nowMs) - cpuBeforeMs) / (nowMs - fromMs));
    }

    private void next() {
        if (events++ % EVENTS_PER_CHECK == 0) {
            simulator.budget().check();
        }
        double serverMs = server.nextMs();
        double clientsMs = agenda.firstMs();
        double firstMs = serverMs <= clientsMs ? serverMs : clientsMs;
        Ticket oldest = tickets.first();
        if (schedule.eventMs() <= firstMs && schedule.eventMs() < oldest.deadlineMs) {
            nowMs = schedule.eventMs();
            schedule.fire(Arrays.asList(clients), nowMs);
        } else if (oldest.deadlineMs < firstMs) {
            end(oldest, Double.POSITIVE_INFINITY);
        } else if (serverMs <= clientsMs) {
            server.advance();
        } else {
            nowMs = clientsMs;
            int entry = agenda.takeFirst();
            if (entry >= 0) {
                clients[entry].resume();
            } else {
                Ticket ticket = tickets.get(~entry);
                clients[ticket.client].finish(ticket);
            }
        }
    }

    @Override
    public void at(int number, double timeMs) {
        Ticket ticket = tickets.get(number);
        if (ticket.unanswered) {
            end(ticket, timeMs);
        }
        tickets.release(ticket);
    }

    @Override
    public void refusedAt(int number, double timeMs) {
        tickets.get(number).failed = true;
        at(number, timeMs);
    }

    private void end(Ticket ticket, double timeMs) {
        tickets.close(ticket);
        ticket.holders++;
        ticket.failed |= timeMs > ticket.deadlineMs;
        agenda.add(~ticket.number, timeMs > ticket.deadlineMs ? ticket.deadlineMs : timeMs);
    }

    private final class SimulatedClient extends ClientLifecycle<Ticket> {
        /** An entry on the agenda for any other time is out of date. */
        private double wakeMs;

        private double slowestMs;

        SimulatedClient(int index, Population all, SplittableRandom random) {
            super(index, all, random);
        }

        @Override
        protected void wakeAt(double timeMs) {
            wakeMs = timeMs < nowMs ? nowMs : timeMs;
            if (timeMs <= nowMs && events > 0 && !pipelined()) {
                resume();
            } else if (timeMs < Double.POSITIVE_INFINITY) {
                agenda.add(index, wakeMs);
            }
        }

        void resume() {
            if (wakeMs == nowMs) {
                wakeMs = Double.NaN;
                wake(nowMs);
            }
        }

        @Override
        protected Ticket newCall() {
            return tickets.open(nowMs + simulator.deadlineMs());
        }

        @Override
        protected void send(Ticket call) {
            call.client = index;
            call.failed = simulator.refusalShare() > 0 && refusals.nextDouble() < simulator.refusalShare();
            call.activeAtStart = load.activeRequests();
            call.sentMs = nowMs;
            load.begin(index, call.operation, call.topic, call.payloadBytes, features);
            server.submit(call.number, index, call.operation, features, nowMs);
        }

        void finish(Ticket call) {
            boolean open = !call.over;
            tickets.release(call);
            if (open) {
                double latencyMs = nowMs - (call.timed ? call.dueMs : call.sentMs);
                boolean success = !call.failed && latencyMs <= simulator.deadlineMs();
                witness.saw(call.operation, call.activeAtStart, nowMs - call.sentMs);
                note(call, success ? latencyMs : Double.POSITIVE_INFINITY);
                ended(call, nowMs, success);
            }
        }

        @Override
        protected void abandon(Ticket call) {
            tickets.close(call);
            note(call, Double.POSITIVE_INFINITY);
        }

        private void note(Ticket call, double latencyMs) {
            call.latencyMs = latencyMs;
            load.end(index, call.operation, call.topic, call.payloadBytes, latencyMs < Double.POSITIVE_INFINITY);
        }

        @Override
        protected void completed(Ticket call) {
            if (call.phase == Phase.MEASURE) {
                slowestMs = Math.max(call.step == 0 ? 0 : slowestMs, call.latencyMs);
                score.addOperation(group, call.operation, call.latencyMs);
                if (call.last) {
                    score.addSession(group, slowestMs);
                }
            }
            tickets.release(call);
        }
    }
}
