package org.brokercast.check.generate;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.sessions.JqwikSession;
import org.brokercast.model.lifecycle.Efsm;
import org.brokercast.model.session.Session;
import org.brokercast.model.workload.Group;

/** Generates a group's sessions with jqwik, for property-based tests. */
public final class SessionArbitraries {
    private static final int RESOLUTION = 1 << 30;

    private SessionArbitraries() {}

    /** Making a generator needs jqwik's context, which a property already has. Drawing needs it only where that makes more. */
    public static <T> T inJqwik(Supplier<T> work) {
        if (JqwikSession.isActive()) {
            return work.get();
        }
        List<T> made = new ArrayList<>();
        JqwikSession.run(() -> made.add(work.get()));
        return made.get(0);
    }

    /** Sessions from the initial state that obey the EFSM's guards, also when shrunk. */
    public static Arbitrary<Session> of(Group group) {
        return draws(group).map(draws -> walk(new Efsm(group), draws));
    }

    private static Arbitrary<List<Integer>> draws(Group group) {
        // jqwik favours small numbers unless told otherwise, which would bend the profile's weights.
        return Arbitraries.integers()
                .between(0, RESOLUTION - 1)
                .withDistribution(RandomDistribution.uniform())
                .withoutEdgeCases()
                .list()
                .ofSize(Efsm.DRAWS_PER_STEP * group.length());
    }

    private static Session walk(Efsm state, List<Integer> draws) {
        Iterator<Integer> next = draws.iterator();
        return state.walk(() -> next.next() / (double) RESOLUTION);
    }
}
