package org.brokercast.engine.publish;

/** The identifiers of the properties of a PUBLISH in MQTT 5. */
public final class PublishProperty {
    public static final int FORMAT = 0x01;
    public static final int EXPIRY = 0x02;
    public static final int RESPONSE_TOPIC = 0x08;
    public static final int CORRELATION = 0x09;
    public static final int TOPIC_ALIAS = 0x23;
    public static final int USER = 0x26;

    private PublishProperty() {}
}
