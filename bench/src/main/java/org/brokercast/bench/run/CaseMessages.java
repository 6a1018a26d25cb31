package org.brokercast.bench.run;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.buffer.Unpooled;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SplittableRandom;
import org.brokercast.bench.client.Access;
import org.brokercast.bench.client.Device;
import org.brokercast.bench.client.Fleet;
import org.brokercast.bench.client.PayloadWriter;
import org.brokercast.bench.client.StampReader;
import org.brokercast.model.session.Roster;
import org.brokercast.model.session.Topics;

/** Makes the clients, topics and payloads of one case, and recognises its messages. */
final class CaseMessages {
    static final long FOREIGN = -1;

    private final Roster roster;
    private final Topics topics;
    private final Fleet fleet;
    private final Naming naming;
    private final SplittableRandom random;
    private final List<PayloadWriter.Form> forms;
    private final StampReader stamps;
    private final String stem;
    private final ByteBuf payload = Unpooled.buffer();

    CaseMessages(Roster roster, Topics topics, Access access, Naming naming, SplittableRandom random) {
        this.roster = roster;
        this.topics = topics;
        this.fleet = new Fleet(roster.profile(), access);
        this.naming = naming;
        this.random = random;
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

    byte[] payload(PayloadWriter writer, long id, int bytes) {
        writer.write(payload.clear(), bytes, id, naming.tag(), random);
        return ByteBufUtil.getBytes(payload);
    }

    /** A message's id, or {@link #FOREIGN}. Those of others are not remembered, so they cannot fill the heap. */
    long idOf(ByteBuffer received) {
        boolean ours = stamps.read(Unpooled.wrappedBuffer(received), 0, received.remaining())
                && stamps.low() == naming.tag()
                && stamps.high() >= 0
                && stamps.high() / 2 < naming.operations();
        return ours ? stamps.high() : FOREIGN;
    }
}
