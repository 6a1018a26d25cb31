package org.brokercast.model.lifecycle;

import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.jspecify.annotations.Nullable;

/** One operation of a client, from when it is sent until its {@link ClientLifecycle} is done with it. A driver adds what it needs. */
public abstract class Call<C extends Call<C>> {
    public Operation operation = Operation.CONNECT;
    public int topic;
    public int payloadBytes;
    public double dueMs;

    /** Whether it keeps to a fixed rate, so that its latency counts from {@link #dueMs}. */
    public boolean timed;

    public int session;
    public int step;
    public Phase phase = Phase.TIDY;

    /** Whether its session ends with it. That is known for sure only once it is completed. */
    public boolean last;

    public boolean over;

    @Nullable
    C next;
}
