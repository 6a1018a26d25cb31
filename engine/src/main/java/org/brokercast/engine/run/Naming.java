package org.brokercast.engine.run;

import org.brokercast.engine.mqtt.RunName;

/** The names and numbers of one run: unique on a shared broker, and counted on across its cases. */
final class Naming {
    private final String name = "bc" + RunName.random();
    private final String topicStem;
    private long clientIds;
    private long operations;

    Naming(String topicPrefix) {
        topicStem = topicPrefix + name + "/";
    }

    String name() {
        return name;
    }

    /** Tells this run's messages from those of another on the same topics. */
    int tag() {
        return name.hashCode();
    }

    String topicStem() {
        return topicStem;
    }

    /** Letters and digits, and at most 23 of them, which every broker must accept. */
    String nextClientId() {
        return name + Long.toString(clientIds++, Character.MAX_RADIX);
    }

    long operations() {
        return operations;
    }

    long nextGlobalId() {
        return operations++;
    }
}
