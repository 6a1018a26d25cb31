package org.brokercast.bench.client;

/** What a broker's CONNACK allows. A client has one operation under way at most, so any Receive Maximum is kept. */
public record Limits(int maximumQos, long maximumPacketBytes) {
    /** What holds where the broker says nothing. */
    public static final Limits NONE = new Limits(2, Integer.MAX_VALUE);
}
