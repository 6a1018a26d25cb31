package org.brokercast.bench;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Random;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.RandomDistribution;
import net.jqwik.api.RandomGenerator;
import net.jqwik.api.sessions.JqwikSession;
import org.brokercast.model.session.Profile;
import org.brokercast.model.session.Session;

/** Generates a profile's sessions with jqwik. */
public final class Sessions {
    private static final int RESOLUTION = 1 << 30;
    private static final int GENERATOR_SIZE = 1000;

    private final RandomGenerator<Session> generator;

    public Sessions(Profile profile) {
        List<RandomGenerator<Session>> made = new ArrayList<>();
        Runnable make = () -> made.add(of(profile).generator(GENERATOR_SIZE));
        // Making a generator needs jqwik's context, which a property already has. Drawing from it needs none.
        if (JqwikSession.isActive()) {
            make.run();
        } else {
            JqwikSession.run(make::run);
        }
        generator = made.get(0);
    }

    /** Sessions that obey the EFSM's guards, also when shrunk. */
    public static Arbitrary<Session> of(Profile profile) {
        // jqwik favours small numbers unless told otherwise, which would bend the profile's weights.
        return Arbitraries.integers()
                .between(0, RESOLUTION - 1)
                .withDistribution(RandomDistribution.uniform())
                .withoutEdgeCases()
                .list()
                .ofSize(Session.DRAWS_PER_STEP * profile.length())
                .map(draws -> {
                    Iterator<Integer> next = draws.iterator();
                    return Session.walk(profile, () -> next.next() / (double) RESOLUTION);
                });
    }

    /** The next session; the same for the same state of {@code random}. */
    public Session next(Random random) {
        return generator.next(random).value();
    }
}
