package org.brokercast.check;

import java.util.Locale;

/** Something that a check counts, to show that its scenarios put the rules to the test. Each {@link Judge} has an enum of them. */
interface Situation {
    String name();

    /** Its name in a check's results. */
    default String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ').replace("qos", "QoS");
    }
}
