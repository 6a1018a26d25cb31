package org.brokercast.engine.mqtt;

import io.netty.handler.codec.mqtt.MqttConnAckMessage;
import org.brokercast.model.session.Answer;

/**
 * One network connection of a client that runs sessions, with at most one of these operations under way. Every call and
 * every callback is on one thread, and no callback comes from within a call.
 */
public interface Connection {
    /** How a connection treats the session that the broker holds for its client id. */
    enum Start {
        /** Opens a session that outlasts the connection. */
        FRESH,
        /** Resumes the session. */
        RESUME,
        /** Discards the session, and leaves none. */
        PURGE
    }

    /** Hears what happens on a connection, until it has failed, closed or been aborted. */
    interface Listener {
        /** Comes just before the answer to a connect, from a driver that can tell. */
        default void accepted(MqttConnAckMessage connack) {}

        /** Comes just before the answer to a subscribe, with the QoS that the broker granted. */
        default void granted(int qos) {}

        void answered(Answer answer);

        /** The connection is closed, with or without an operation under way. */
        void failed(Failure failure);

        /** Comes just before the failure of an operation that the broker answered with this reason code. */
        default void refused(int reason) {}

        /** Comes just before the failure of a connection that the broker ended with this reason code. */
        default void dismissed(int reason) {}

        /** Only a client library passes messages on in this way. */
        void received(String topic, int qos, boolean retained, byte[] payload);
    }

    void subscribe(String topic, int qos);

    void unsubscribe(String topic);

    void disconnect();

    /** Closes the socket without a word. */
    void abort();
}
