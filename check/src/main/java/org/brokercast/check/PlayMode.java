package org.brokercast.check;

/** Whether several scenarios may be under way on a broker. A crash ends that, since it cannot be blamed on the play that notices it. */
final class PlayMode {
    /** How many scenarios that mostly wait are played at once. */
    private static final int MOST_AT_ONCE = 48;

    private volatile boolean sideBySide;
    private volatile boolean oneAtATime;

    /** The broker went down while several scenarios were under way. */
    static final class Disturbed extends RuntimeException {
        private static final long serialVersionUID = 1;

        /** One of their plays, with the crash as its fault. */
        final transient PlayResult play;

        /** Whether the broker's process has ended. If not, it may only have been held up. */
        final boolean died;

        Disturbed(PlayResult play, boolean died) {
            super("The broker went down.", null, false, false);
            this.play = play;
            this.died = died;
        }
    }

    /** How many scenarios like this one are best played at once. */
    int width(Scenario scenario) {
        return scenario.waits() && !oneAtATime ? MOST_AT_ONCE : 1;
    }

    /** Whether other threads are playing. */
    boolean sideBySide() {
        return sideBySide;
    }

    /** Says whether other threads want to play from now on, and returns whether they may. */
    boolean goSideBySide(boolean others) {
        sideBySide = others && !oneAtATime;
        return sideBySide;
    }

    void goOneAtATime() {
        oneAtATime = true;
        sideBySide = false;
    }
}
