package org.brokercast.model.requirement;

/** Why figures that would decide a requirement do not. */
public enum Doubt {
    OWN_DELAYS("Brokercast's own delays may be the cause", Remedy.LESS_WORK_FOR_US),
    OWN_WINDOW("our own in-flight window held the publishers back", Remedy.WIDER_WINDOW),
    /** Its figure is the most that they differ, in ms. */
    CLOCKS("the workers' clocks may differ by %s ms, which could change that", Remedy.NONE),
    /** Its figure is their number. */
    UNTIMED("of %s it is not known how long they would have taken", Remedy.NONE),
    RETAINED_ELSEWHERE("a worker cannot check the retained messages that were published on another", Remedy.NONE),
    WILLS_ELSEWHERE("a worker cannot time the wills of another's clients", Remedy.NONE),
    SUBSCRIBED_ELSEWHERE("a worker cannot know who on another was subscribed when it published", Remedy.NONE);

    final String pattern;
    final Remedy remedy;

    Doubt(String pattern, Remedy remedy) {
        this.pattern = pattern;
        this.remedy = remedy;
    }
}
