package org.brokercast.check.play;

import java.util.concurrent.CancellationException;
import java.util.concurrent.Phaser;
import org.brokercast.check.oracle.PlayEnded;
import org.brokercast.check.standard.Fault;
import org.brokercast.check.standard.Rule;
import org.brokercast.model.MachineException;
import org.jspecify.annotations.Nullable;

/** One restart of the broker for several plays. It comes when each of them has reached its restart, or has ended. */
final class SharedRestart extends Phaser {
    private final Runnable restart;
    private volatile @Nullable MachineException failure;

    SharedRestart(int plays, Runnable restart) {
        super(plays);
        this.restart = restart;
    }

    @Override
    protected boolean onAdvance(int phase, int waitingPlays) {
        try {
            if (waitingPlays > 0) {
                restart.run();
            }
        } catch (MachineException e) {
            failure = e;
        } catch (CancellationException interrupted) {
            Thread.currentThread().interrupt();
        }
        return true;
    }

    /** Returns when the broker answers again. */
    void await() {
        try {
            awaitAdvanceInterruptibly(arrive());
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        }
        MachineException why = failure;
        if (why != null) {
            throw new PlayEnded(Fault.proven(Rule.CRASH, "the broker starts again", String.valueOf(why.getMessage())));
        }
    }
}
