package org.brokercast.model.requirement;

/** What could turn an undecided finding into a verdict. The command line and the JUnit API each say it in their own user's terms. */
public enum Remedy {
    NONE,
    MORE_TIME,
    /** The in-flight window of the publishers. */
    WIDER_WINDOW,
    /** Fewer clients, longer think times or a quieter machine. */
    LESS_WORK_FOR_US
}
