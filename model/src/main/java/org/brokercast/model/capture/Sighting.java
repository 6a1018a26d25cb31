package org.brokercast.model.capture;

/** One message as a subscriber saw it. A source fills the same one again for each message, so that it allocates nothing. */
public final class Sighting {
    public final StringBuilder topic = new StringBuilder();

    /** Since any fixed moment. */
    public double seconds;

    public int bytes;
    public int qos;
    public boolean retain;
}
