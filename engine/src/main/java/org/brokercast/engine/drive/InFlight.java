package org.brokercast.engine.drive;

import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.brokercast.engine.ledger.Lookalikes;
import org.jspecify.annotations.Nullable;

/** One connection's unacknowledged publishes, by packet id. It grows to what the window needs, and then allocates nothing. */
public final class InFlight {
    /** Subscribes take the ids above. */
    public static final int LAST_ID = (1 << 15) - 1;

    private @Nullable Publish[] slots = new Publish[2];
    private int size;
    private int lastId;

    /** All that it takes to write a message, and to write it again. */
    public static final class Publish {
        /** 0 at QoS 0, and for a free slot. */
        int id;

        /** The place of its stream among its client's. */
        int stream;

        /** Its place among that stream's topics. */
        int topic;

        public int number;
        public int bytes;
        int round;

        /** Its rank among its client's messages. */
        public long sequence;

        /** The number that its payload shows, and how often its client had connected before. */
        long shown;

        int connects;

        /** The stamp of the request that it answers. */
        @Nullable
        Request request;

        /** Where it has no stamp, by what it is recognised. */
        Lookalikes.@Nullable Sent lookalike;

        double plannedMs;
        double sentMs;

        /** Whether its PUBREC has come. */
        boolean received;

        boolean overdue;

        /** Whether the ledger has stopped waiting for its answer. */
        boolean abandoned;

        /** Whether it waits to be sent again, on a connection that has resumed the session. */
        boolean stale;

        /** Whether it has outlived a connection. */
        boolean repeated;

        /** Takes over what the ledger and the tally need to know of another. */
        Publish as(Publish other) {
            stream = other.stream;
            topic = other.topic;
            lookalike = other.lookalike;
            number = other.number;
            round = other.round;
            sequence = other.sequence;
            return this;
        }
    }

    int size() {
        return size;
    }

    /** A publish with a new id. Ids go round, so that a second acknowledgement is not taken for a later message's. */
    Publish add() {
        if (2 * size >= slots.length && slots.length <= LAST_ID) {
            List<Publish> all = inOrder();
            slots = new Publish[2 * slots.length];
            all.forEach(publish -> slots[slot(publish.id)] = publish);
        }
        Publish free;
        do {
            lastId = lastId % LAST_ID + 1;
            free = slots[slot(lastId)];
        } while (free != null && free.id != 0);
        Publish publish = free == null ? new Publish() : free;
        slots[slot(lastId)] = publish;
        publish.id = lastId;
        publish.received = false;
        publish.overdue = false;
        publish.abandoned = false;
        publish.stale = false;
        publish.repeated = false;
        size++;
        return publish;
    }

    private int slot(int id) {
        return id & (slots.length - 1);
    }

    @Nullable
    Publish get(int id) {
        Publish publish = slots[slot(id)];
        return id != 0 && publish != null && publish.id == id ? publish : null;
    }

    void remove(Publish publish) {
        publish.id = 0;
        size--;
    }

    /** All of them, as they were first sent. */
    List<Publish> inOrder() {
        return Stream.of(slots)
                .filter(publish -> publish != null && publish.id != 0)
                .sorted(Comparator.comparingLong(publish -> publish.sequence))
                .toList();
    }

    /** Takes those that were first sent before a time, and wait for an answer on the present connection. */
    void forEachSentBefore(double ms, Consumer<Publish> action) {
        for (Publish publish : slots) {
            if (publish != null && publish.id != 0 && !publish.stale && publish.sentMs < ms) {
                action.accept(publish);
            }
        }
    }
}
