package org.brokercast.bench.check;

/**
 * A PUBLISH from the broker.
 *
 * @param again its DUP flag
 */
record Arrival(Message message, int qos, boolean retain, boolean again) {
    @Override
    public String toString() {
        return message + " at QoS " + qos + (retain ? ", with RETAIN" : "") + (again ? ", with DUP" : "");
    }
}
