package org.brokercast.model.capture;

/**
 * One level of the topics of a shape.
 *
 * @param text a word, or what stands in the place of the real value
 */
record Level(Role role, String text) {
    /** What stands for a merged value, other than that of the device. */
    static final String MASK = "x";

    enum Role {
        WORD,
        /** A value that is left out, and tells no devices apart. */
        PART,
        /** It names a device together with the levels above. */
        LOCAL_ID,
        ID,
        /** A small number that names a device by itself. */
        NUMBER
    }

    boolean names() {
        return role != Role.WORD && role != Role.PART;
    }

    /** The hash of the device that a topic names, once this level has been passed. */
    long owner(long above, CharSequence topic, int from, int to) {
        return names() ? IdSet.hash(role == Role.LOCAL_ID ? above : 0, topic, from, to) : above;
    }
}
