package org.brokercast.check.packets;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufUtil;
import io.netty.channel.embedded.EmbeddedChannel;
import io.netty.handler.codec.mqtt.MqttEncoder;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import java.util.function.UnaryOperator;
import org.brokercast.engine.mqtt.Packets;
import org.brokercast.engine.mqtt.Protocol;
import org.junit.jupiter.api.Test;

class PacketTapTest {
    private final PacketLog log = new PacketLog("abcdefgh");
    private final MqttMessage connect =
            Packets.connect(Protocol.V311, "a", true, 0, 0).build();
    private final PacketTap tap = new PacketTap(log, "A", connect, UnaryOperator.identity(), false, () -> {});
    private final EmbeddedChannel channel = new EmbeddedChannel(tap, MqttEncoder.INSTANCE);

    @Test
    void whatIsNoPacketPassesThrough() {
        Object handshake = new Object();
        channel.writeOutbound(handshake);
        assertThat(channel.<Object>readOutbound()).isSameAs(handshake);
    }

    @Test
    void gatheredPacketsLeaveInOneWriteAndAreListedSingly() {
        channel.writeOutbound(connect);
        channel.releaseOutbound();
        tap.gather();
        channel.writeOutbound(Packets.reply(MqttMessageType.PUBREL, 1), Packets.reply(MqttMessageType.PUBREL, 2));
        assertThat(channel.outboundMessages()).isEmpty();
        tap.flush();
        assertThat(ByteBufUtil.hexDump(channel.<ByteBuf>readOutbound())).isEqualTo("6202000162020002");
        assertThat(log.packets(Protocol.V311, false))
                .extracting(PacketLog.Packet::event)
                .containsExactly("sends", "sends at once", "and");
    }
}
