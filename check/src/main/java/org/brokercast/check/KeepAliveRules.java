package org.brokercast.check;

import org.brokercast.check.ScenarioStep.Deed;

/** The exercises of the keep-alive (section 3.1.2.10). {@link ScenarioClients} judges when a connection is closed. */
final class KeepAliveRules {
    static final Exercise SILENT =
            new Exercise(Seen.SILENT_CONNECTION_CLOSED, KeepAliveRules::silent, Option.KEEP_ALIVE);

    static final Exercise PINGING = new Exercise(
            Seen.CONNECTION_KEPT_ALIVE,
            steps -> steps.resume()
                    .with(Option.KEEP_ALIVE, 2)
                    .subscribe(1)
                    .pass(6)
                    .publish(1),
            Option.KEEP_ALIVE);

    enum Seen implements Situation {
        SILENT_CONNECTION_CLOSED,
        CONNECTION_KEPT_ALIVE
    }

    private KeepAliveRules() {}

    /** Only a long keep-alive tells a wrong factor from lateness, and shows whether a message to the client puts the end off. */
    private static Script silent(Script steps) {
        int seconds = steps.oneOf(2, 4, 4, Option.KEEP_ALIVE.most);
        steps.resume()
                .subscribe(1)
                .testator(false, false)
                .with(Option.KEEP_ALIVE, seconds)
                .subscribe("/c", 0)
                .by("C")
                .act("C", Deed.FALL_SILENT);
        if (seconds == Option.KEEP_ALIVE.most) {
            steps.pass(seconds * 3 / 5).publish(0).below("/c");
        }
        return steps.pass(seconds == Option.KEEP_ALIVE.most ? seconds : seconds * 3 / 2);
    }
}
