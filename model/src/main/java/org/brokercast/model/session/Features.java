package org.brokercast.model.session;

/** A value for each {@link Feature}. Mutable, so that a simulation needs only one. */
public final class Features {
    private static final int COUNT = Feature.values().length;

    private final long[] values = new long[COUNT];

    public long get(Feature feature) {
        return values[feature.ordinal()];
    }

    public void set(Feature feature, long value) {
        values[feature.ordinal()] = value;
    }

    public Features copy() {
        Features copy = new Features();
        System.arraycopy(values, 0, copy.values, 0, COUNT);
        return copy;
    }
}
