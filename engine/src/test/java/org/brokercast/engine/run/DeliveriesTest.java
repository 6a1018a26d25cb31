package org.brokercast.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.concurrent.TimeUnit;
import org.brokercast.engine.ledger.Acceptance;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.model.lifecycle.FeatureTracker;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.junit.jupiter.api.Test;

class DeliveriesTest {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    private static final long MS = SECOND / 1000;

    private final Deliveries deliveries =
            new Deliveries(new FeatureTracker(new Roster(Profile.DEFAULT, 2), 0).topics(), 15 * SECOND, 0);
    private final Deliveries.Subscriber first = deliveries.subscriberOf(Profile.DEFAULT.main());
    private final Deliveries.Subscriber second = deliveries.subscriberOf(Profile.DEFAULT.main());
    private long id = 1;

    private Publication publish(long nanos, Acceptance answer) {
        id += 2;
        Publication publication =
                deliveries.open(new Publication.Sent("t", 1, false, 20, nanos), id, 0, nanos, () -> {});
        deliveries.answered(publication, answer, nanos + MS);
        return publication;
    }

    private void arrive(Publication publication, Deliveries.Subscriber subscriber, String topic, int qos, int bytes) {
        deliveries.arrived(
                publication.stamp,
                new Connection.Message(topic, qos, false, ByteBuffer.allocate(bytes)),
                expected -> expected == bytes,
                subscriber,
                publication.sent.nanos() + 2 * MS);
    }

    @Test
    void aSubscriberThatLeavesExcusesOnlyWhatCouldStillHaveCome() {
        deliveries.join(first, 0, 0);
        arrive(publish(SECOND, Acceptance.ACCEPTED), first, "t", 1, 20);
        publish(2 * SECOND, Acceptance.ACCEPTED);
        publish(3 * SECOND - 100 * MS, Acceptance.ACCEPTED);
        deliveries.unsubscribe(first, 0, 3 * SECOND);

        assertThat(deliveries.account().messages()).isEqualTo(new Messages(1, 0, 1, 1, 0, null));
    }

    @Test
    void whatWasNotAcceptedIsNotLostAndWhatWasAlteredIsNotDelivered() {
        deliveries.join(first, 0, 0);
        publish(SECOND, Acceptance.REFUSED);
        publish(SECOND, Acceptance.UNKNOWN);
        arrive(publish(SECOND, Acceptance.ACCEPTED), first, "t", 1, 12);
        arrive(publish(SECOND, Acceptance.ACCEPTED), first, "other", 1, 20);
        arrive(publish(SECOND, Acceptance.ACCEPTED), second, "t", 1, 20);
        arrive(publish(SECOND, Acceptance.ACCEPTED), first, "t", 0, 20);
        deliveries.unsubscribe(first, 0, 3 * SECOND);

        assertThat(deliveries.account().messages())
                .isEqualTo(new Messages(1, 0, 3, 0, 0, new Messages.Faults(1, 1, 1, 2, 1)));
    }

    @Test
    void theMemoryDoesNotGrowWithTheLengthOfACase() {
        deliveries.join(first, 0, 0);
        for (long at = SECOND; at <= 10_000 * SECOND; at += SECOND) {
            deliveries.join(second, 0, at - MS);
            Publication publication = publish(at, Acceptance.ACCEPTED);
            arrive(publication, first, "t", 1, 20);
            deliveries.close(publication, at + 2 * MS);
            deliveries.unsubscribe(second, 0, at + 900 * MS);
            deliveries.beat(at + 900 * MS);
        }

        assertThat(deliveries.remembered()).isLessThan(100);
        assertThat(deliveries.account().messages()).isEqualTo(new Messages(10_000, 0, 10_000, 0, 0, null));
    }
}
