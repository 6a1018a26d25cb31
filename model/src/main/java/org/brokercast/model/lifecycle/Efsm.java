package org.brokercast.model.lifecycle;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.DoubleSupplier;
import org.brokercast.model.session.Answer;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Session;
import org.brokercast.model.session.Step;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Weights;

/**
 * One client's extended finite state machine. Its two states are disconnected and connected. Its variables are the
 * subscriptions, which survive a reconnect, and whether the broker holds a session.
 */
public final class Efsm {
    /** Each step takes a draw for its operation, topic, payload size and think time. */
    public static final int DRAWS_PER_STEP = 4;

    private static final Operation[] CHOICES = {
        Operation.SUBSCRIBE, Operation.PUBLISH, Operation.UNSUBSCRIBE, Operation.DISCONNECT
    };
    private static final List<Operation> PURGE = List.of(Operation.CONNECT, Operation.DISCONNECT);
    private static final List<Operation> LEAVE_AND_PURGE =
            List.of(Operation.DISCONNECT, Operation.CONNECT, Operation.DISCONNECT);

    private final Group group;
    private final int subscribable;
    private final boolean subscribesAtOnce;
    private int[] sortedTopics = new int[4];
    private int subscriptions;
    private boolean connected;
    private boolean sessionOpen;

    public Efsm(Group group) {
        this.group = group;
        this.subscribable = group.subscribable();
        this.subscribesAtOnce = group.subscribesAtOnce();
    }

    Group group() {
        return group;
    }

    /** Returns to the initial state: nothing on the broker. */
    public void reset() {
        subscriptions = 0;
        connected = false;
        sessionOpen = false;
    }

    public boolean connected() {
        return connected;
    }

    public int subscriptions() {
        return subscriptions;
    }

    /** The topic of one of the {@link #subscriptions()}. */
    public int subscription(int index) {
        return sortedTopics[index];
    }

    /** The guard of an operation. */
    public boolean allows(Operation operation) {
        return switch (operation) {
            case CONNECT -> !connected;
            case SUBSCRIBE -> connected && maySubscribe();
            case UNSUBSCRIBE -> connected && mayUnsubscribe();
            case PUBLISH, DISCONNECT -> connected;
        };
    }

    private boolean maySubscribe() {
        return subscriptions < subscribable;
    }

    private boolean mayUnsubscribe() {
        return subscriptions > 0;
    }

    /** What a correct broker answers to the operation in this state. */
    public Answer expects(Operation operation) {
        return switch (operation) {
            case CONNECT -> sessionOpen ? Answer.RESUMED_SESSION : Answer.NEW_SESSION;
            case SUBSCRIBE -> Answer.SUBSCRIBED;
            case PUBLISH -> Answer.PUBLISHED;
            case UNSUBSCRIBE -> Answer.UNSUBSCRIBED;
            case DISCONNECT -> Answer.CLOSED;
        };
    }

    /** Picks an allowed operation by the group's weights, for a uniform draw from [0, 1). */
    public Operation pickOperation(double draw) {
        if (!connected) {
            return Operation.CONNECT;
        }
        if (owesSubscription()) {
            return Operation.SUBSCRIBE;
        }
        Weights weights = group.weights();
        double subscribe = maySubscribe() ? weights.subscribe() : 0;
        double publish = weights.publish();
        double unsubscribe = mayUnsubscribe() ? weights.unsubscribe() : 0;
        double total = subscribe + publish + unsubscribe + weights.disconnect();
        double point = draw * total;
        // The choice is counted out, because the processor cannot predict a branch on a random draw.
        int passed = (point >= subscribe ? 1 : 0)
                + (point >= subscribe + publish ? 1 : 0)
                + (point >= subscribe + publish + unsubscribe ? 1 : 0);
        return CHOICES[passed];
    }

    boolean owesSubscription() {
        return subscribesAtOnce && maySubscribe();
    }

    /** The pause before the next operation, for a uniform draw from [0, 1). A lasting connection is set up without any. */
    public double pickPauseMs(double draw) {
        return group.habit() != Group.Habit.VISIT && (!connected || owesSubscription()) ? 0 : group.pickGapMs(draw);
    }

    /** Picks a topic that suits the operation, for a uniform draw from [0, 1); {@link Step#NO_TOPIC} if it has none. */
    public int pickTopic(Operation operation, double draw) {
        return switch (operation) {
            case PUBLISH -> (int) (draw * group.topics());
            case UNSUBSCRIBE -> sortedTopics[(int) (draw * subscriptions)];
            case SUBSCRIBE -> unsubscribedTopic((int) (draw * (subscribable - subscriptions)));
            case CONNECT, DISCONNECT -> Step.NO_TOPIC;
        };
    }

    private int unsubscribedTopic(int rank) {
        int topic = rank;
        for (int i = 0; i < subscriptions && sortedTopics[i] <= topic; i++) {
            topic++;
        }
        return topic;
    }

    /** Takes the transition. */
    public void apply(Operation operation, int topic) {
        if (!allows(operation)) {
            throw new IllegalStateException(operation + " is not allowed in this state");
        }
        switch (operation) {
            case CONNECT -> {
                connected = true;
                sessionOpen = true;
            }
            case DISCONNECT -> connected = false;
            case SUBSCRIBE -> insert(topic);
            case UNSUBSCRIBE -> {
                int at = Arrays.binarySearch(sortedTopics, 0, subscriptions, topic);
                subscriptions--;
                System.arraycopy(sortedTopics, at + 1, sortedTopics, at, subscriptions - at);
            }
            case PUBLISH -> {}
        }
    }

    private void insert(int topic) {
        if (subscriptions == sortedTopics.length) {
            sortedTopics = Arrays.copyOf(sortedTopics, 2 * subscriptions);
        }
        int at = -Arrays.binarySearch(sortedTopics, 0, subscriptions, topic) - 1;
        System.arraycopy(sortedTopics, at, sortedTopics, at + 1, subscriptions - at);
        sortedTopics[at] = topic;
        subscriptions++;
    }

    /** The operations that remove this session from the broker. Their connect is a clean one. */
    public List<Operation> tidying() {
        return connected ? LEAVE_AND_PURGE : PURGE;
    }

    /** Walks on from the present state for one session, by uniform draws from [0, 1). */
    public Session walk(DoubleSupplier draws) {
        List<Step> steps = new ArrayList<>(group.length());
        for (int i = 0; i < group.length(); i++) {
            Operation operation = pickOperation(draws.getAsDouble());
            int topic = pickTopic(operation, draws.getAsDouble());
            int bytes = group.payload().pickBytes(draws.getAsDouble());
            double thinkMs = pickPauseMs(draws.getAsDouble());
            steps.add(new Step(operation, topic, operation == Operation.PUBLISH ? bytes : 0, thinkMs));
            apply(operation, topic);
        }
        return new Session(steps);
    }
}
