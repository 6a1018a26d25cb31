package org.brokercast.model.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashSet;
import java.util.Set;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.brokercast.model.session.Answer;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Step;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.model.workload.Weights;
import org.junit.jupiter.api.Test;

class EfsmTest {
    @Property(seed = "1", tries = 300)
    void everyWalkObeysTheGuards(@ForAll long seed, @ForAll @IntRange(min = 1, max = 8) int topics) {
        Profile profile = new Profile(new Think(5, 10), Weights.EQUAL, topics, new Payload(12, 14), 1, 60);
        boolean connected = false;
        Set<Integer> subscribed = new HashSet<>();

        for (Step step : new Efsm(profile.main())
                .walk(new SplittableRandom(seed)::nextDouble)
                .steps()) {
            assertThat(step.operation() == Operation.CONNECT).isEqualTo(!connected);
            assertThat(step.thinkMs()).isBetween(5.0, 10.0);
            switch (step.operation()) {
                case CONNECT, DISCONNECT -> connected = !connected;
                case SUBSCRIBE -> assertThat(subscribed.add(step.topic())).isTrue();
                case UNSUBSCRIBE -> assertThat(subscribed.remove(step.topic())).isTrue();
                case PUBLISH -> assertThat(step.payloadBytes()).isBetween(12, 14);
            }
            assertThat(step.topic()).isLessThan(topics);
        }
    }

    @Test
    void onlyTheFirstConnectOpensANewSession() {
        Efsm efsm = new Efsm(Profile.DEFAULT.main());
        assertThat(efsm.expects(Operation.CONNECT)).isEqualTo(Answer.NEW_SESSION);
        efsm.apply(Operation.CONNECT, Step.NO_TOPIC);
        efsm.apply(Operation.DISCONNECT, Step.NO_TOPIC);
        assertThat(efsm.expects(Operation.CONNECT)).isEqualTo(Answer.RESUMED_SESSION);
        efsm.reset();
        assertThat(efsm.expects(Operation.CONNECT)).isEqualTo(Answer.NEW_SESSION);
    }
}
