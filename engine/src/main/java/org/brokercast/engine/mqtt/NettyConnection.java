package org.brokercast.engine.mqtt;

import io.netty.channel.ChannelFutureListener;
import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import io.netty.handler.codec.mqtt.MqttMessageType;
import java.util.function.Function;
import org.brokercast.model.session.Answer;
import org.jspecify.annotations.Nullable;

/** A connection on our own {@link MqttChannel}. The packets of publishing never get here. Whatever does not fit the protocol fails it. */
@SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel, and that is reported.
public final class NettyConnection implements Connection, MqttChannel.Listener {
    private final ConnectRequest request;
    private final Connection.Listener listener;

    private final MqttChannel channel;
    private boolean over;
    private boolean leaving;

    public NettyConnection(
            Protocol protocol,
            Device device,
            Start start,
            Connection.Listener listener,
            Function<MqttChannel.Listener, MqttChannel> open) {
        this.request = new ConnectRequest(protocol, device, start);
        this.listener = listener;

        this.channel = open.apply(this);
    }

    @Override
    public void subscribe(String topic, int qos) {
        channel.subscribe(topic, qos, (type, reason) -> {
            if (reason < Packets.FIRST_ERROR) {
                listener.granted(reason);
            }
            settle(Answer.SUBSCRIBED, reason);
        });
    }

    @Override
    public void unsubscribe(String topic) {
        channel.unsubscribe(topic, (type, reason) -> settle(Answer.UNSUBSCRIBED, reason));
    }

    @Override
    public void disconnect() {
        leaving = true;
        channel.disconnect().addListener(ChannelFutureListener.CLOSE);
    }

    @Override
    public void abort() {
        over = true;
        channel.abort();
    }

    @Override
    public void connack(MqttConnAckMessage connack) {
        if (Packets.reasonOf(connack) != 0) {
            listener.refused(Packets.reasonOf(connack));
            fail(Reasons.ofConnect(request, connack));
            return;
        }
        channel.keepAlive(connack, request.device().keepAliveSeconds());
        listener.accepted(connack);
        answer(connack.variableHeader().isSessionPresent() ? Answer.RESUMED_SESSION : Answer.NEW_SESSION);
    }

    @Override
    public void disconnected(int reason, String why) {
        listener.dismissed(reason);
        fail(Reasons.ofDisconnect(why));
    }

    @Override
    public void unexpected(@Nullable MqttMessageType type) {
        fail(Reasons.ofUnexpected(type, request.protocol()));
    }

    @Override
    public void ended(Failure failure) {
        if (leaving && failure.equals(Failure.CLOSED)) {
            answer(Answer.CLOSED);
            abort();
        } else {
            fail(failure);
        }
    }

    private void settle(Answer answer, int reason) {
        Reasons.ofAnswer(answer, reason)
                .ifPresentOrElse(
                        refusal -> {
                            listener.refused(reason);
                            fail(refusal);
                        },
                        () -> answer(answer));
    }

    private void answer(Answer answer) {
        if (!over) {
            listener.answered(answer);
        }
    }

    private void fail(Failure failure) {
        if (!over) {
            abort();
            listener.failed(failure);
        }
    }
}
