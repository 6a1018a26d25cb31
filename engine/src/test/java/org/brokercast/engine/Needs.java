package org.brokercast.engine;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.brokercast.engine.cap.Enclosure;
import org.junit.jupiter.api.Assumptions;

/** Skips a test whose program or privilege is missing. In CI, that is a failure. */
public final class Needs {
    private Needs() {}

    public static void program(String name) {
        that(
                Stream.of(System.getenv("PATH").split(":"))
                                .anyMatch(folder -> Files.isExecutable(Path.of(folder, name)))
                        || Files.exists(Path.of("/usr/sbin", name)),
                name + " is not installed");
    }

    public static void caps() {
        that(Enclosure.available(), "this machine lets us apply no cap");
    }

    public static void that(boolean present, String otherwise) {
        if ("true".equals(System.getenv("CI"))) {
            assertThat(present).as(otherwise).isTrue();
        }
        Assumptions.assumeTrue(present, otherwise);
    }
}
