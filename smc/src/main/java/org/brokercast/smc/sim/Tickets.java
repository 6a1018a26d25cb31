package org.brokercast.smc.sim;

import java.util.Arrays;
import org.brokercast.model.lifecycle.Call;

/**
 * The operations of a simulated run, each under a number that is used again once nobody refers to it. Those that the
 * broker has not answered form a ring, the earliest deadline first. Its links are numbers, since storing a reference
 * costs the collector's barrier.
 */
final class Tickets {
    /** The ring's one entry that is no operation. Its deadline never comes. */
    private static final int END = 0;

    private Ticket[] all = {new Ticket(END)};
    private int[] earlier = {END};

    /** For a ticket that is free, the next free one. */
    private int[] later = {END};

    private int count = 1;
    private int free = END;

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

        private Ticket(int number) {
            this.number = number;
        }
    }

    /** One that its client and the broker hold. No deadline may be earlier than the one before it. */
    Ticket open(double deadlineMs) {
        int number = free == END ? add() : free;
        free = later[number];
        earlier[number] = earlier[END];
        later[number] = END;
        later[earlier[END]] = number;
        earlier[END] = number;
        Ticket ticket = all[number];
        ticket.holders = 2;
        ticket.deadlineMs = deadlineMs;
        ticket.unanswered = true;
        return ticket;
    }

    private int add() {
        if (count == all.length) {
            all = Arrays.copyOf(all, 2 * count);
            earlier = Arrays.copyOf(earlier, 2 * count);
            later = Arrays.copyOf(later, 2 * count);
        }
        all[count] = new Ticket(count);
        return count++;
    }

    Ticket get(int number) {
        return all[number];
    }

    /** The unanswered one with the earliest deadline. */
    Ticket first() {
        return all[later[END]];
    }

    /** Its answer is no longer awaited. */
    void close(Ticket ticket) {
        if (ticket.unanswered) {
            ticket.unanswered = false;
            later[earlier[ticket.number]] = later[ticket.number];
            earlier[later[ticket.number]] = earlier[ticket.number];
        }
    }

    void release(Ticket ticket) {
        if (--ticket.holders == 0) {
            later[ticket.number] = free;
            free = ticket.number;
        }
    }
}
