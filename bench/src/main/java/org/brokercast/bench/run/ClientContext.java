package org.brokercast.bench.run;

import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import org.brokercast.model.session.Load;

/** What the clients of one thread share. */
record ClientContext(
        CaseControl control,
        ClientThread thread,
        Naming naming,
        Load load,
        Deliveries deliveries,
        LagClock lag,
        SplittableRandom payloads) {
    /** Runs a task later, unless the case has ended. */
    Future<?> after(long delayNanos, Runnable task) {
        return thread.after(delayNanos, () -> control.guarded(task));
    }

    double elapsedMs() {
        return control.elapsedMs(thread.nanos());
    }

    String topicName(int address) {
        return naming.topicStem() + load.topics().name(address);
    }

    /** Random bytes, after the number by which subscribers recognise the message. */
    byte[] payload(long id, int size) {
        byte[] bytes = new byte[size];
        payloads.nextBytes(bytes);
        ByteBuffer.wrap(bytes).putLong(id);
        return bytes;
    }

    /** Whether a message with this id may be one of ours. Others are not remembered, so they cannot fill the heap. */
    boolean mayHaveSent(long id) {
        return id >= 0 && id / 2 < naming.operations();
    }
}
