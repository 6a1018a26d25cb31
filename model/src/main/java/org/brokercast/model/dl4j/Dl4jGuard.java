package org.brokercast.model.dl4j;

import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;

/** Stands around every use of DL4J. It uses none of DL4J's classes itself, so it loads where they do not. */
public final class Dl4jGuard {
    private Dl4jGuard() {}

    /**
     * Runs a training. DL4J also fails to load when the thread is interrupted or the JVM shuts down meanwhile, and
     * that says nothing about the machine.
     *
     * @param advice a sentence that follows the news that DL4J does not load
     * @throws CancellationException if the training was interrupted
     * @throws MachineException if DL4J does not load
     */
    public static <T> T train(Supplier<T> training, String advice) {
        // DL4J may have swallowed the interruption during an earlier training.
        cancelIfStopping();
        try {
            return training.get();
        } catch (LinkageError e) {
            cancelIfStopping();
            if (ExceptionUtils.indexOfType(e, InterruptedException.class) >= 0) {
                throw new CancellationException("interrupted");
            }
            throw new MachineException("DL4J does not load on this machine (" + e + "). " + advice, e);
        } catch (RuntimeException e) {
            cancelIfStopping();
            throw e;
        }
    }

    private static void cancelIfStopping() {
        Progress.checkInterrupt();
        try {
            // The JVM tells of its shutdown in no other way than by refusing to change its hooks.
            Runtime.getRuntime().removeShutdownHook(Thread.currentThread());
        } catch (IllegalStateException shuttingDown) {
            throw new CancellationException("interrupted");
        }
    }
}
