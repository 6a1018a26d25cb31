package org.brokercast.bench.load;

/** One connection's unacknowledged publishes, by packet id. It grows to what the window needs, and then allocates nothing. */
final class InFlight {
    /** Subscribes take the ids above. */
    static final int LAST_ID = (1 << 15) - 1;

    private int[] ids = new int[2];
    private double[] plannedMs = new double[2];
    private double[] sentMs = new double[2];
    private int size;
    private int lastId;

    int size() {
        return size;
    }

    /** Returns the packet id. Ids go round, so that a second acknowledgement is not taken for a later message's. */
    int add(double planned, double sent) {
        if (2 * size >= ids.length && ids.length <= LAST_ID) {
            grow();
        }
        do {
            lastId = lastId % LAST_ID + 1;
        } while (ids[slot(lastId)] != 0);
        put(lastId, planned, sent);
        size++;
        return lastId;
    }

    private void put(int id, double planned, double sent) {
        ids[slot(id)] = id;
        plannedMs[slot(id)] = planned;
        sentMs[slot(id)] = sent;
    }

    private void grow() {
        int[] oldIds = ids;
        double[] oldPlanned = plannedMs;
        double[] oldSent = sentMs;
        ids = new int[2 * oldIds.length];
        plannedMs = new double[ids.length];
        sentMs = new double[ids.length];
        for (int i = 0; i < oldIds.length; i++) {
            if (oldIds[i] != 0) {
                put(oldIds[i], oldPlanned[i], oldSent[i]);
            }
        }
    }

    private int slot(int id) {
        return id & (ids.length - 1);
    }

    boolean has(int id) {
        return id != 0 && ids[slot(id)] == id;
    }

    /** Returns when the publish, which it {@link #has}, was planned. */
    double remove(int id) {
        ids[slot(id)] = 0;
        size--;
        return plannedMs[slot(id)];
    }

    /** Gives up those sent before a time, and says how many they were. */
    int expire(double beforeMs) {
        int before = size;
        for (int i = 0; size > 0 && i < ids.length; i++) {
            if (ids[i] != 0 && sentMs[i] < beforeMs) {
                remove(ids[i]);
            }
        }
        return before - size;
    }
}
