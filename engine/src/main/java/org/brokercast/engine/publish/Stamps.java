package org.brokercast.engine.publish;

import java.security.SecureRandom;
import org.brokercast.model.workload.Payload;

/**
 * What the 12 bytes of a load's stamp hold: the lane with the round of sending, the message's number, and the planned
 * time. The first four are mixed with the load's key and with the other eight, so that a stranger's message, or a damaged
 * stamp, names no lane.
 */
public record Stamps(int key, int lanes) {
    /** Rounds are counted modulo this. */
    public static final int ROUNDS = 4;

    /** Each undoes a multiplication by the other. A changed bit thereby changes many, and does not name a neighbour. */
    private static final int SPREAD = 0x9E3779B1;

    private static final int GATHER = 0x0E8B2F51;

    public static int newKey() {
        return new SecureRandom().nextInt();
    }

    public long high(int lane, int round, int number, int time) {
        return (long) ((lane * ROUNDS + round) * SPREAD ^ mask(number, time)) << Integer.SIZE
                | Integer.toUnsignedLong(number);
    }

    /** The lane times {@link #ROUNDS}, plus the round; -1 where the stamp is not this load's. */
    public int laneAndRound(long high, int time) {
        int both = ((int) (high >>> Integer.SIZE) ^ mask((int) high, time)) * GATHER;
        return both >= 0 && both / ROUNDS < lanes ? both : -1;
    }

    private int mask(int number, int time) {
        return key ^ (int) Filler.scramble((long) number << Integer.SIZE ^ time);
    }

    /** The size of a payload, which its subscribers can work out too. */
    public static int bytes(Payload sizes, int lane, int number) {
        return sizes.pickBytes((double) (Filler.scramble((long) lane << Integer.SIZE ^ number) >>> 11) * 0x1p-53);
    }

    /** The last four bytes: µs, which wrap. */
    public static int time(double ms) {
        return (int) (long) (1000 * ms);
    }

    public static double msSince(int time, double nowMs) {
        return (time(nowMs) - time) / 1000.0;
    }
}
