package org.brokercast.check.standard;

/** Something that a check counts, to show that its scenarios put the rules to the test. */
public sealed interface Situation permits Seen, Offence {
    /** Its name in a check's results. */
    String label();
}
