package org.brokercast.check.play;

import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.handler.codec.mqtt.MqttMessageType;
import io.netty.handler.codec.mqtt.MqttProperties;
import io.netty.handler.codec.mqtt.MqttProperties.MqttPropertyType;
import io.netty.handler.codec.mqtt.MqttPubReplyMessageVariableHeader;
import io.netty.handler.codec.mqtt.MqttPublishVariableHeader;
import io.netty.handler.codec.mqtt.MqttQoS;
import io.netty.handler.codec.mqtt.MqttSubscriptionOption;
import java.util.HashMap;
import java.util.Map;
import org.brokercast.check.scenario.Message;
import org.brokercast.check.scenario.MessageProperties;
import org.brokercast.check.scenario.Option;
import org.brokercast.check.scenario.Options;
import org.brokercast.check.scenario.ScenarioStep;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.Packets;
import org.jspecify.annotations.Nullable;

/** Makes the packets of the steps on one connection. */
final class StepPackets {
    private static final int USUAL_KEEP_ALIVE_SECONDS = 600;
    private static final byte WITH_WILL = 0x04;

    private final PlayNetwork network;

    /** The topic for which each alias stands on this connection. */
    private final Map<Integer, String> aliases = new HashMap<>();

    StepPackets(PlayNetwork network) {
        this.network = network;
    }

    static int keepAliveSeconds(Options options) {
        return options.has(Option.KEEP_ALIVE) ? options.get(Option.KEEP_ALIVE) : USUAL_KEEP_ALIVE_SECONDS;
    }

    MqttMessageBuilders.ConnectBuilder connect(ScenarioStep.Connect step, @Nullable Message will) {
        Options options = step.options();
        MqttProperties properties = new MqttProperties();
        MessageProperties.add(properties, MqttPropertyType.SESSION_EXPIRY_INTERVAL, step.expirySeconds());
        MessageProperties.add(properties, MqttPropertyType.RECEIVE_MAXIMUM, options, Option.RECEIVE_MAXIMUM);
        MessageProperties.add(properties, MqttPropertyType.TOPIC_ALIAS_MAXIMUM, options, Option.ALIAS_MAXIMUM);
        if (options.has(Option.PACKET_SIZE)) {
            int bytes = options.get(Option.PACKET_SIZE) + network.prefixBytes();
            MessageProperties.add(properties, MqttPropertyType.MAXIMUM_PACKET_SIZE, bytes);
        }
        String id = options.has(Option.NO_CLIENT_ID) ? "" : network.clientId(step.client());
        MqttMessageBuilders.ConnectBuilder connect = Packets.connect(
                        network.protocol, id, step.clean(), keepAliveSeconds(options), 0)
                .properties(properties);
        return will == null
                ? connect
                : connect.willFlag(true)
                        .willTopic(network.real(will.topic()))
                        .willMessage(will.payload())
                        .willQoS(MqttQoS.valueOf(will.qos()))
                        .willRetain(will.retain())
                        .willProperties(MessageProperties.of(will));
    }

    MqttMessage subscribe(int id, ScenarioStep.Subscribe step) {
        Options options = step.options();
        MqttProperties properties = new MqttProperties();
        MessageProperties.add(properties, MqttPropertyType.SUBSCRIPTION_IDENTIFIER, options, Option.SUBSCRIPTION_ID);
        MqttSubscriptionOption option = new MqttSubscriptionOption(
                MqttQoS.valueOf(step.qos()),
                options.has(Option.NO_LOCAL),
                options.has(Option.RETAIN_AS_PUBLISHED),
                MqttSubscriptionOption.RetainedHandlingPolicy.valueOf(options.get(Option.RETAIN_HANDLING)));
        return MqttMessageBuilders.subscribe()
                .messageId(id)
                .properties(properties)
                .addSubscription(filter(step), option)
                .build();
    }

    /** A step's filter as the broker gets it. */
    String filter(ScenarioStep step) {
        return step.options().shared(network.real(step.name().orElseThrow()));
    }

    /** The topic is left out where the message's alias already stands for it. */
    MqttChannel.Publication publish(Message message, int aliasMaximum) {
        String topic = network.real(message.topic());
        MqttProperties properties = MessageProperties.of(message);
        int alias = Math.min(message.options().get(Option.TOPIC_ALIAS), aliasMaximum);
        if (alias > 0) {
            MessageProperties.add(properties, MqttPropertyType.TOPIC_ALIAS, alias);
        }
        String name = alias > 0 && topic.equals(aliases.put(alias, topic)) ? "" : topic;
        return (id, again) -> Packets.publish(
                new MqttPublishVariableHeader(name, id, properties),
                message.payload(),
                message.qos(),
                message.retain(),
                again);
    }

    static MqttMessage disconnect(Options options) {
        MqttProperties properties = new MqttProperties();
        MessageProperties.add(properties, MqttPropertyType.SESSION_EXPIRY_INTERVAL, options, Option.NEW_EXPIRY);
        return options.values().isEmpty()
                ? MqttMessage.DISCONNECT
                : MqttMessageBuilders.disconnect()
                        .reasonCode(options.has(Option.KEEP_WILL) ? WITH_WILL : 0)
                        .properties(properties)
                        .build();
    }

    /** A PUBACK or PUBREC with an error code. */
    static MqttMessage rejection(int qos, int id) {
        return new MqttMessage(
                Packets.reply(qos == 1 ? MqttMessageType.PUBACK : MqttMessageType.PUBREC, id)
                        .fixedHeader(),
                new MqttPubReplyMessageVariableHeader(id, (byte) Packets.FIRST_ERROR, MqttProperties.NO_PROPERTIES));
    }
}
