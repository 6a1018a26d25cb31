package org.brokercast.engine.ledger;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToDoubleFunction;

/** The lifetime of one inbox's subscription to one filter, and what follows from it for a message that has not come. */
final class Subscription {
    private static final double NEVER = Double.POSITIVE_INFINITY;

    /** A subscriber that listened for less than this after a publish was accepted has raced it, and is not due it. */
    private static final double LEAST_CHANCE_MS = 2;

    /** A broker counts expiry in whole seconds. */
    static final double EXPIRY_STEP_MS = 1000;

    final Inbox inbox;
    final int filter;
    final double askedMs;
    double endedMs = NEVER;

    private final List<Spell> spells = new ArrayList<>(1);
    private int listeners;

    /** A stretch in which all its members listened. */
    private static final class Spell {
        final double fromMs;

        /** What is sent from then on is no longer due. */
        double untilMs = NEVER;

        /** When the last member's connection ended. */
        double cutMs = NEVER;

        /** Until when a message would surely have been read. */
        double heardMs = NEVER;

        Spell(double fromMs) {
            this.fromMs = fromMs;
        }
    }

    Subscription(Inbox inbox, int filter, double askedMs) {
        this.inbox = inbox;
        this.filter = filter;
        this.askedMs = askedMs;
    }

    /** One more member listens. */
    void listening(double atMs) {
        if (listeners < inbox.terms.members() && ++listeners == inbox.terms.members()) {
            spells.add(new Spell(atMs));
        }
    }

    /** One member is about to go, and reads on until it has {@link #left}. */
    void leaving(double atMs) {
        if (listeners > 0 && --listeners == 0 && !spells.isEmpty()) {
            last().untilMs = Math.min(last().untilMs, atMs);
        }
    }

    void left(double atMs, double heardMs) {
        if (!spells.isEmpty()) {
            last().heardMs = Math.min(last().heardMs, heardMs);
            last().cutMs = listeners == 0 ? atMs : NEVER;
        }
    }

    void end(double atMs) {
        if (listeners > 0) {
            listeners = 1;
            leaving(atMs);
            left(atMs, atMs);
        }
        endedMs = atMs;
    }

    private Spell last() {
        return spells.get(spells.size() - 1);
    }

    /**
     * Why accepted messages are missing that were sent from {@code sentMs} on, and all accepted by {@code acceptedMs}.
     *
     * @param keepMs for how long a kept session must store them
     * @param patienceMs a subscriber that waited longer before it left would have got them
     */
    Absence absence(double sentMs, double acceptedMs, double keepMs, double patienceMs) {
        int at = spells.size() - 1;
        while (at >= 0 && spells.get(at).fromMs > sentMs) {
            at--;
        }
        if (at < 0) {
            return Absence.NOT_DUE;
        }
        boolean kept = keepMs > 0 && inbox.terms.kept() && !expiredWhileAway(at, sentMs + keepMs);
        if (!kept && sentMs >= spells.get(at).untilMs) {
            return Absence.NOT_DUE;
        }
        List<Spell> chances = spells.subList(at, kept ? spells.size() : at + 1);
        Spell latest = chances.get(chances.size() - 1);
        if (latest.heardMs == NEVER) {
            // A broker must drop what expires in the backlog of a slow consumer.
            return inbox.terms.slow() && keepMs > 0 && Double.isFinite(keepMs) ? Absence.EXCUSED : Absence.AWAITED;
        }
        if (kept && endedMs == NEVER) {
            return Absence.STORED;
        }
        if (listenedMs(chances, acceptedMs, spell -> spell.cutMs) < LEAST_CHANCE_MS) {
            return Absence.NOT_DUE;
        }
        return listenedMs(chances, acceptedMs, spell -> spell.heardMs) > patienceMs && !inbox.terms.slow()
                ? Absence.LOST
                : Absence.EXCUSED;
    }

    private boolean expiredWhileAway(int spell, double expiresMs) {
        return spell + 1 < spells.size() && spells.get(spell + 1).fromMs > expiresMs - 2 * EXPIRY_STEP_MS;
    }

    private static double listenedMs(List<Spell> spells, double sinceMs, ToDoubleFunction<Spell> end) {
        return spells.stream()
                .mapToDouble(spell -> Math.max(0, end.applyAsDouble(spell) - Math.max(spell.fromMs, sinceMs)))
                .sum();
    }
}
