package org.brokercast.model.lifecycle;

import java.util.Arrays;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Step;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Topics;

/**
 * The state of all clients of a case, and the one routine that derives an operation's features from it. The recorder
 * and the simulator both drive it, from one thread.
 *
 * <p>A client counts as subscribed from its SUBACK, or the CONNACK that resumes its session, until it sends UNSUBSCRIBE
 * or DISCONNECT.
 */
public final class FeatureTracker {
    private final Efsm[] clients;
    private final int[] subscribers;

    /** By address; 0 until it is first needed. */
    private final int[] nameBytes;

    private final Topics topics;
    private int activeRequests;
    private long subscriptions;
    private long subscribedTopicBytes;
    private long payloadBytesUnderWay;

    /** Every topic's name starts with a stem of {@code topicStemBytes}. */
    public FeatureTracker(Roster roster, int topicStemBytes) {
        this.clients = new Efsm[roster.clients()];
        Arrays.setAll(clients, i -> new Efsm(roster.group(i)));
        this.topics = new Topics(roster, topicStemBytes);
        this.subscribers = new int[topics.size()];
        this.nameBytes = new int[topics.size()];
    }

    public Topics topics() {
        return topics;
    }

    public Efsm client(int client) {
        return clients[client];
    }

    public int activeRequests() {
        return activeRequests;
    }

    /** Notes that an operation is sent, and writes its features. */
    public void begin(int client, Operation operation, int topic, int payloadBytes, Features features) {
        payloadBytesUnderWay += payloadBytes;
        features.set(Feature.ACTIVE_REQUESTS, activeRequests);
        features.set(Feature.TOTAL_SUBSCRIPTIONS, subscriptions);
        int address = operation.hasTopic() ? topics.address(client, operation, topic) : Step.NO_TOPIC;
        features.set(Feature.SUBSCRIBERS, operation == Operation.PUBLISH ? subscribersOf(address) : 0);
        features.set(Feature.TOPIC_SIZE, operation.hasTopic() ? bytesOf(address) : 0);
        features.set(Feature.MSG_SIZE, payloadBytes);
        features.set(Feature.CLIENTS, clients.length);
        features.set(Feature.CUMULATIVE_TOPIC_SIZE, subscribedTopicBytes);
        features.set(Feature.CUMULATIVE_MSG_SIZE, payloadBytesUnderWay);
        activeRequests++;
        if (!clients[client].connected()) {
            return;
        }
        if (operation == Operation.UNSUBSCRIBE) {
            count(client, topic, -1);
            clients[client].apply(operation, topic);
        } else if (operation == Operation.DISCONNECT) {
            leave(client);
        }
    }

    /** Notes that an operation has ended. */
    public void end(int client, Operation operation, int topic, int payloadBytes, boolean success) {
        activeRequests--;
        payloadBytesUnderWay -= payloadBytes;
        if (success && operation == Operation.SUBSCRIBE) {
            clients[client].apply(operation, topic);
            count(client, topic, 1);
        } else if (success && operation == Operation.CONNECT) {
            clients[client].apply(operation, topic);
            countAll(client, 1);
        }
    }

    /** Notes that a client's connection is gone, if it had one. */
    public void leave(int client) {
        Efsm efsm = clients[client];
        if (efsm.connected()) {
            countAll(client, -1);
            efsm.apply(Operation.DISCONNECT, Step.NO_TOPIC);
        }
    }

    /** Returns a client to its initial state. */
    public void forget(int client) {
        leave(client);
        clients[client].reset();
    }

    private void countAll(int client, int change) {
        for (int i = 0; i < clients[client].subscriptions(); i++) {
            count(client, clients[client].subscription(i), change);
        }
    }

    private void count(int client, int topic, int change) {
        int address = topics.address(client, Operation.SUBSCRIBE, topic);
        subscribers[address] += change;
        subscriptions += change;
        subscribedTopicBytes += (long) change * bytesOf(address);
    }

    private int bytesOf(int address) {
        if (nameBytes[address] == 0) {
            nameBytes[address] = topics.bytes(address);
        }
        return nameBytes[address];
    }

    private int subscribersOf(int topic) {
        int sum = 0;
        for (int address = topic; address >= 0; address = topics.nextMatch(topic, address)) {
            sum += subscribers[address] > 1 && topics.shared(address) ? 1 : subscribers[address];
        }
        return sum;
    }
}
