package org.brokercast.model.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Step;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.junit.jupiter.api.Test;

class FeatureTrackerTest {
    private final FeatureTracker load = new FeatureTracker(new Roster(Profile.DEFAULT, 2), 10);
    private final Features features = new Features();

    @Test
    void aClientIsSubscribedFromItsSubackUntilItSendsDisconnectAndAgainFromItsConnack() {
        complete(0, Operation.CONNECT, Step.NO_TOPIC);
        complete(1, Operation.CONNECT, Step.NO_TOPIC);
        load.begin(0, Operation.SUBSCRIBE, 42, 0, features);
        assertThat(subscribersSeenByAPublish()).isZero();
        assertThat(features.get(Feature.ACTIVE_REQUESTS)).isEqualTo(1);

        load.end(0, Operation.SUBSCRIBE, 42, 0, true);
        assertThat(subscribersSeenByAPublish()).isEqualTo(1);
        assertThat(features.get(Feature.CUMULATIVE_TOPIC_SIZE)).isEqualTo(12);

        load.begin(0, Operation.DISCONNECT, Step.NO_TOPIC, 0, features);
        assertThat(subscribersSeenByAPublish()).isZero();
        load.end(0, Operation.DISCONNECT, Step.NO_TOPIC, 0, true);

        complete(0, Operation.CONNECT, Step.NO_TOPIC);
        assertThat(subscribersSeenByAPublish()).isEqualTo(1);

        load.begin(0, Operation.UNSUBSCRIBE, 42, 0, features);
        assertThat(subscribersSeenByAPublish()).isZero();
        assertThat(features.get(Feature.TOTAL_SUBSCRIPTIONS)).isZero();
    }

    private long subscribersSeenByAPublish() {
        complete(1, Operation.PUBLISH, 42);
        return features.get(Feature.SUBSCRIBERS);
    }

    private void complete(int client, Operation operation, int topic) {
        load.begin(client, operation, topic, 0, features);
        load.end(client, operation, topic, 0, true);
    }
}
