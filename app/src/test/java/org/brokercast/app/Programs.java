package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.brokercast.engine.cap.Enclosure;
import org.junit.jupiter.api.Assumptions;

/** Skips a test whose program is missing. In CI, that is a failure. */
public final class Programs {
    private Programs() {}

    public static void need(String name) {
        boolean installed = Stream.of((System.getenv("PATH") + ":/usr/sbin").split(":"))
                .map(folder -> Path.of(folder, name))
                .anyMatch(Files::isExecutable);
        Assumptions.assumeTrue(installed || "true".equals(System.getenv("CI")), name + " is not installed");
        assertThat(installed).as("whether %s is installed", name).isTrue();
    }

    /** The same for the right to cap a broker. */
    static void needCap() {
        Assumptions.assumeTrue(
                Enclosure.available() || "true".equals(System.getenv("CI")), "this machine lets us apply no cap");
    }

    /** The environment in which a program's wall clock is off by some seconds, such as {@code +2}. It needs faketime. */
    static Map<String, String> clockOff(String seconds) {
        return Map.of(
                "LD_PRELOAD",
                "/usr/$LIB/faketime/libfaketimeMT.so.1",
                "FAKETIME",
                seconds,
                "FAKETIME_DONT_FAKE_MONOTONIC",
                "1",
                "FAKETIME_FORCE_MONOTONIC_FIX",
                "0");
    }
}
