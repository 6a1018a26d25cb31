package org.brokercast.engine.run;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.util.List;
import org.brokercast.engine.fleet.Fleet;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.publish.Filler;
import org.brokercast.engine.publish.PayloadWriter;
import org.brokercast.engine.publish.StampReader;
import org.brokercast.model.recording.Row;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Topics;

/** Makes the clients, topics and payloads of one case, and recognises its messages. */
final class CaseMessages {
    /** A stamp holds the message's id in so many bits. The others hold its topic and its number in the ledger. */
    private static final int ID_BITS = 38;

    private static final long TOPIC_MASK = (1L << (Long.SIZE - ID_BITS)) - 1;

    private final Roster roster;
    private final Topics topics;
    private final Fleet fleet;
    private final Naming naming;

    private final List<PayloadWriter.Form> forms;
    private final StampReader stamps;
    private final String stem;
    private final long firstId;
    private final ByteBuf payload = Unpooled.buffer();

    /**
     * What a stamp says of a message of this case.
     *
     * @param id odd where the message counts
     */
    record Stamp(long id, int topic, int number) {
        boolean counts() {
            return id % 2 == 1;
        }
    }

    CaseMessages(Roster roster, Topics topics, Access access, Naming naming) {
        this.roster = roster;
        this.topics = topics;
        this.fleet = new Fleet(roster.profile(), access);
        this.naming = naming;
        this.firstId = 2 * naming.operations();
        this.forms = roster.profile().groups().stream()
                .map(group -> new PayloadWriter.Form(group.setup().message()))
                .toList();
        this.stamps = new StampReader(roster.profile());
        this.stem = fleet.stem(naming.name());
    }

    /** A client with a new id, unless the profile names it. */
    Device device(int client) {
        return fleet.device(roster, client, naming.nextClientId(), stem);
    }

    PayloadWriter writer(int client, Device device) {
        return new PayloadWriter(forms.get(roster.place(client)), device);
    }

    String topic(Device device, int address) {
        return device.fill(topics.name(address, stem));
    }

    /** The id by which subscribers recognise the message of an operation. */
    static long idOf(Row.Place place) {
        return 2 * place.globalId() + (place.phase() == Phase.MEASURE ? 1 : 0);
    }

    /** {@code sequence} is its rank among its client's messages. */
    byte[] payload(PayloadWriter writer, Stamp stamp, int bytes, long sequence) {
        long high = masked(stamp.topic, stamp.id, stamp.number) << ID_BITS | stamp.id;
        writer.write(payload.clear(), bytes, high, stamp.number, System.currentTimeMillis(), sequence);
        return ByteBufUtil.getBytes(payload);
    }

    /** The mask is its own inverse. With it, a stranger's message or a damaged stamp names no topic. */
    private long masked(long topic, long id, int number) {
        return (topic ^ Filler.scramble(Filler.scramble(id + naming.tag()) + number)) & TOPIC_MASK;
    }

    /** Has a message entered as what it is. Those of others are not remembered, so they cannot fill the heap. */
    void receive(Connection.Message message, Deliveries deliveries, Deliveries.Subscriber subscriber, long nowNanos) {
        if (message.retained() && stamps.retains()) {
            deliveries.retainedCopy(subscriber, message.topic());
        }
        ByteBuf bytes = Unpooled.wrappedBuffer(message.payload());
        int size = bytes.readableBytes();
        boolean stamped = stamps.read(bytes, 0, size);
        long id = stamps.high() & ((1L << ID_BITS) - 1);
        long topic = masked(stamps.high() >>> ID_BITS, id, stamps.low());
        if (stamped && id < firstId) {
            return;
        }
        if (stamped && id / 2 < naming.operations() && topic < topics.size()) {
            deliveries.arrived(
                    new Stamp(id, (int) topic, stamps.low()),
                    message,
                    expected -> stamps.intact(bytes, 0, size, expected),
                    subscriber,
                    nowNanos);
        } else if (!stamps.mayBeStrange(size)) {
            deliveries.damaged();
        }
    }
}
