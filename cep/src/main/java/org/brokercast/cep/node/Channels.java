package org.brokercast.cep.node;

/** A scenario's topics, below a root. */
public record Channels(String root) {
    /** Of an operator or a sink. */
    public String events(String consumer) {
        return root + "/events/" + consumer;
    }

    public String traces(String operator) {
        return root + "/traces/" + operator;
    }

    public String cuts(String node) {
        return root + "/cuts/" + node;
    }
}
