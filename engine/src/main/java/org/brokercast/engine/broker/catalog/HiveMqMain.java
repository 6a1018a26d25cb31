package org.brokercast.engine.broker.catalog;

import com.hivemq.embedded.EmbeddedHiveMQ;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;

/** The entry point of the embedded broker's JVM. Its arguments are a folder that holds {@code config.xml}, and whether it saves its state when it is asked to end. */
final class HiveMqMain {
    private HiveMqMain() {}

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path home = Path.of(arguments[0]);
        // Without a readable configuration HiveMQ would listen on every address.
        if (!Files.isReadable(home.resolve("config.xml"))) {
            throw new NoSuchFileException(home.resolve("config.xml").toString());
        }
        System.out.println("HiveMQ version " + EmbeddedHiveMQ.class.getPackage().getImplementationVersion());
        System.setProperty("hivemq.log.folder", home.toString());
        EmbeddedHiveMQ broker = EmbeddedHiveMQ.builder()
                .withConfigurationFolder(home)
                .withDataFolder(Files.createDirectories(home.resolve("data")))
                .withExtensionsFolder(Files.createDirectories(home.resolve("extensions")))
                .withoutLoggingBootstrap()
                .build();
        broker.start().join();
        if (Boolean.parseBoolean(arguments[1])) {
            Runtime.getRuntime().addShutdownHook(new Thread(() -> broker.stop().join()));
        }
        Thread.currentThread().join();
    }
}
