package org.brokercast.bench.load;

/**
 * Something that goes wrong during a simulated load.
 *
 * @param atMs since the stretch that counts began
 * @param share of the messages, connects or links that it hits meanwhile
 */
record Fault(Kind kind, double atMs, double forMs, double share) {
    static final double FOR_GOOD = 1e9;

    enum Kind {
        DROP,
        DOUBLE,
        /** By 300 ms. */
        DELAY,
        /** Past the deadline. */
        WITHHOLD,
        CUT_PAYLOAD,
        OVERWRITE_PAYLOAD,
        OVERWRITE_STAMP,
        OTHER_TOPIC,
        OTHER_SUBSCRIBER,
        LOWER_QOS,
        REFUSE,
        /** It forwards a message, and never acknowledges it. */
        NO_ANSWER,
        /** It neither forwards a message nor acknowledges it. */
        IGNORE,
        DROP_RETAINED,
        REFUSE_CONNECT,
        IGNORE_CONNECT,
        FREEZE,
        /** It loses its sessions, and is back afterwards. */
        KILL,
        BREAK_LINK,
        /** Our own process stands still. */
        OWN_PAUSE
    }

    /** From the start of the stretch that counts. */
    static Fault always(Kind kind, double share) {
        return new Fault(kind, 0, FOR_GOOD, share);
    }
}
