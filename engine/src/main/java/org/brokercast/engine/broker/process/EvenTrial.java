package org.brokercast.engine.broker.process;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.brokercast.engine.folder.Scratch;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;

/** Tries an even cap on a program that does nothing but spin. */
public final class EvenTrial {
    private static final List<String> SPINNER = List.of("/bin/sh", "-c", "while :; do :; done");
    private static final Duration SETTLING = Duration.ofMillis(200);

    private EvenTrial() {}

    /** The percentage of a core that it gets, or NaN where the system does not tell. Throws where the cap fails. */
    public static double percentOfSpinner(Cap cap, Duration time) {
        try (Scratch scratch = Scratch.of("trial");
                CappedProcess spinner = CappedProcess.withoutControlGroup(
                        SPINNER, scratch.path().resolve("log"))) {
            spinner.limit(cap);
            LockSupport.parkNanos(SETTLING.toNanos());
            double beforeMs = spinner.cpuMs();
            Countdown clock = new Countdown(time);
            LockSupport.parkNanos(time.toNanos());
            double percent = 100 * (spinner.cpuMs() - beforeMs) / Units.toMs(clock.spent());
            spinner.death().ifPresent(why -> {
                throw new MachineException(why);
            });
            return percent;
        }
    }
}
