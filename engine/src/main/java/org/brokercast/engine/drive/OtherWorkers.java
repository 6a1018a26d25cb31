package org.brokercast.engine.drive;

import java.util.OptionalDouble;
import java.util.OptionalLong;
import java.util.function.Supplier;
import org.brokercast.engine.mqtt.RunName;
import org.brokercast.engine.publish.Stamps;
import org.brokercast.engine.tally.WorkerSecond;

/** The other workers of a load, as one of them sees them. The defaults are those of a load that one process runs. */
public interface OtherWorkers {
    OtherWorkers ALONE = new OtherWorkers() {};

    default boolean runs(int client) {
        return true;
    }

    /** Whether messages go between this process and others. */
    default boolean crosses() {
        return false;
    }

    /** What keeps the load's topics and ids apart from any other's. */
    default String runName() {
        return "bc" + RunName.random();
    }

    /** The reading of {@link System#nanoTime} at which the load begins, and from which all its times count. Absent for now. */
    default OptionalLong originNanos() {
        return OptionalLong.empty();
    }

    /** The key of the load's {@link Stamps}. */
    default int key() {
        return Stamps.newKey();
    }

    /** Says that this process is warm. Returns when the stretch that counts may begin, once all are. */
    default OptionalDouble startMs() {
        return OptionalDouble.of(Double.NEGATIVE_INFINITY);
    }

    /** Throws where this process, ready at a time, would miss the {@link #startMs}. */
    default void requireInTime(double readyMs) {}

    /** Whether no message between the workers is on its way any more. */
    default boolean allArrived() {
        return true;
    }

    /** Hears whether the broker had fallen silent, so that what is still missing can be called lost. */
    default void drained(boolean settled) {}

    default void second(Supplier<WorkerSecond> second) {}
}
