package org.brokercast.smc.sim;

import java.util.ArrayList;
import java.util.List;
import org.brokercast.model.lifecycle.Call;
import org.jspecify.annotations.Nullable;

/**
 * The operations of a simulated run, each under a number that is used again once nobody refers to it. Those that the
 * broker has not answered form a ring, the earliest deadline first.
 */
final class Tickets {
    /** The ring's one entry that is no operation. Its deadline never comes. */
    private final Ticket end = new Ticket(-1);

    private final List<Ticket> all = new ArrayList<>();
    private @Nullable Ticket free;

    static final class Ticket extends Call<Ticket> {
        final int number;
        int client;
        int activeAtStart;
        double sentMs;
        double deadlineMs = Double.POSITIVE_INFINITY;
        double latencyMs;
        boolean failed;

        /** How many of its client, the broker and the agenda refer to it. */
        int holders;

        boolean unanswered;
        private Ticket earlier = this;
        private Ticket later = this;
        private @Nullable Ticket nextFree;

        private Ticket(int number) {
            this.number = number;
        }
    }

    /** One that its client and the broker hold. No deadline may be earlier than the one before it. */
    Ticket open(double deadlineMs) {
        Ticket ticket = free;
        if (ticket == null) {
            ticket = new Ticket(all.size());
            all.add(ticket);
        }
        free = ticket.nextFree;
        ticket.holders = 2;
        ticket.deadlineMs = deadlineMs;
        ticket.unanswered = true;
        ticket.earlier = end.earlier;
        ticket.later = end;
        end.earlier.later = ticket;
        end.earlier = ticket;
        return ticket;
    }

    Ticket get(int number) {
        return all.get(number);
    }

    /** The unanswered one with the earliest deadline. */
    Ticket first() {
        return end.later;
    }

    /** Its answer is no longer awaited. */
    void close(Ticket ticket) {
        if (ticket.unanswered) {
            ticket.unanswered = false;
            ticket.earlier.later = ticket.later;
            ticket.later.earlier = ticket.earlier;
        }
    }

    void release(Ticket ticket) {
        if (--ticket.holders == 0) {
            ticket.nextFree = free;
            free = ticket;
        }
    }
}
