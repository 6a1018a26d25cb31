package org.brokercast.bench.run;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.concurrent.TimeUnit;
import org.brokercast.model.recording.Messages;
import org.brokercast.model.session.Load;
import org.brokercast.model.session.Profile;
import org.brokercast.model.session.Roster;
import org.junit.jupiter.api.Test;

class DeliveriesTest {
    private static final long SECOND = TimeUnit.SECONDS.toNanos(1);

    @Test
    void theMemoryDoesNotGrowWithTheLengthOfACase() {
        Deliveries deliveries = new Deliveries(new Load(new Roster(Profile.DEFAULT, 2), 0).topics(), SECOND, 0);
        Deliveries.Inbox hearing = deliveries.newInbox();
        deliveries.join(hearing, 0);
        deliveries.join(deliveries.newInbox(), 0);
        for (long second = 0; second < 10_000; second++) {
            long id = 200 * second + 1;
            Deliveries.Publication publication = deliveries.open(id, 0, second * SECOND, () -> {});
            deliveries.arrived(id, hearing, second * SECOND);
            deliveries.close(publication);
            deliveries.forgetOld(second * SECOND);
        }

        assertThat(deliveries.remembered()).isLessThan(400);
        assertThat(deliveries.account()).isEqualTo(new Messages(10_000, 0, 10_000, 0, 0));
    }
}
