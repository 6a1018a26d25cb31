package org.brokercast.engine;

import java.util.function.Consumer;

/** What happens to a broker between its first CONNACK and its use. */
public interface Preparation {
    /** The caller does all that later. */
    Preparation NONE = bench -> {};

    /** The profile's topics are tried, and the broker is warmed up and capped. */
    Preparation WARM = bench -> {
        bench.prepare(bench.settings().profile());
        bench.introduce();
    };

    /** A load warms a broker up by itself. Only a capped broker, or one that takes long, is warmed up before. */
    Preparation FOR_LOAD = bench -> {
        bench.probe(bench.settings().profile());
        if (bench.settings().cap().limits() || !bench.leastWarmup().isZero()) {
            bench.warmUpAndCap();
        }
        bench.introduce();
    };

    /** For a broker that may be faulty: it need do no more than answer a CONNECT, and is warmed up only before a cap. */
    Preparation BARE = bench -> {
        if (bench.settings().cap().limits()) {
            bench.warmUpAndCap();
        }
    };

    /** The same, and it goes on in MQTT 5 where the broker speaks that. */
    Preparation BARE_IN_NEWEST_PROTOCOL = bench -> {
        bench.tryMqtt5();
        BARE.apply(bench);
    };

    /** As {@link #WARM}, where {@code warmup} has the uncapped broker to itself. */
    static Preparation warmedBy(Consumer<Bench> warmup) {
        return bench -> {
            bench.probe(bench.settings().profile());
            bench.warmUpAndCap(() -> warmup.accept(bench));
            bench.introduce();
        };
    }

    void apply(Bench bench);
}
