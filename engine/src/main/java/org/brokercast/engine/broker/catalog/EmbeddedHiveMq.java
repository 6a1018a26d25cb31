package org.brokercast.engine.broker.catalog;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URL;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.io.FileUtils;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.Fingerprint;
import org.brokercast.engine.broker.Placeholders;
import org.brokercast.engine.broker.Tuning;
import org.brokercast.engine.broker.process.CappedProcess;
import org.brokercast.model.Progress;

/** HiveMQ Community Edition from the jars that ship with us, in a JVM of its own so that it can be capped. */
record EmbeddedHiveMq(
        @Override String name,
        @Override Recipe recipe,
        @Override Tuning tuning) implements KnownProgram {
    private static final long HEAP_MEGABYTES = 1024;

    private static final List<String> JARS = List.of(
            "hivemq-community-edition-embedded.jar", "logback-classic.jar", "logback-core.jar", "slf4j-api.jar");

    @Override
    public List<Path> files() {
        return List.of();
    }

    @Override
    public String fingerprint(Progress progress) {
        try (InputStream code = jar(JARS.get(0)).openStream()) {
            return new Fingerprint()
                    .text(KnownProgram.super.fingerprint(progress))
                    .text(DigestUtils.sha256Hex(code))
                    .toString();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static URL jar(String name) {
        return Objects.requireNonNull(BrokerSpec.class.getResource("jars/" + name), name);
    }

    @Override
    public Launch prepare(Placeholders placeholders, Path scratch) throws IOException {
        writeFiles(placeholders, scratch);
        for (String jar : JARS) {
            FileUtils.copyURLToFile(
                    jar(jar), scratch.resolve("jars").resolve(jar).toFile());
        }
        long heap = tuning.memoryBytes() == null
                ? HEAP_MEGABYTES
                : Math.min(HEAP_MEGABYTES, (tuning.memoryBytes() >> 20) / 2);
        List<String> command = CappedProcess.javaIn(scratch);
        command.addAll(List.of(
                "-Xms" + heap + "m",
                "-Xmx" + heap + "m",
                "-Duser.language=en",
                "-Djava.net.preferIPv4Stack=true",
                "-Dlogback.configurationFile=" + scratch.resolve("logback.xml"),
                "-Dslf4j.provider=ch.qos.logback.classic.spi.LogbackServiceProvider",
                "-Dslf4j.internal.verbosity=WARN",
                "-cp",
                scratch.resolve("jars") + "/*" + File.pathSeparator + System.getProperty("java.class.path"),
                "org.brokercast.engine.broker.catalog.HiveMqMain",
                scratch.toString(),
                Boolean.toString(tuning.durable())));
        // The class path may be relative to our own directory.
        return new Launch(command, Map.of(), Path.of("").toAbsolutePath());
    }

    @Override
    public BrokerSpec offeringTls() {
        return new EmbeddedHiveMq(name, recipe, tuning.offeringTls());
    }
}
