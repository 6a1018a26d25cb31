package org.brokercast.engine.mqtt;

import java.security.SecureRandom;

/** Short names that keep one run's topics and client ids apart from any other's. */
public final class RunName {
    private static final int LETTERS = 8;
    private static final SecureRandom RANDOM = new SecureRandom();

    private RunName() {}

    /** Eight lower-case letters and digits. They come from no seed: two runs with one seed must not collide. */
    public static String random() {
        StringBuilder name = new StringBuilder();
        RANDOM.ints(LETTERS, 0, Character.MAX_RADIX)
                .forEach(digit -> name.append(Character.forDigit(digit, Character.MAX_RADIX)));
        return name.toString();
    }
}
