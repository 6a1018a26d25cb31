package org.brokercast.engine.broker.catalog;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.brokercast.model.document.Documents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RecipesTest {
    private static final List<String> FILES = List.of(
            "a/hivemq/broker.yaml",
            "a/hivemq/config.xml",
            "a/new/broker.yaml",
            "a/jars/some.jar",
            "b/other/broker.yaml");

    @TempDir
    Path folder;

    @Test
    void aRecipesKeysSayWhetherItHasAnImageAndAProgram() {
        assertThat(Recipes.images()).startsWith("mosquitto", "emqx", "vernemq", "hivemq");
        assertThat(Recipes.programs()).startsWith("mosquitto", "rabbitmq", "nats", "emqx", "vernemq");
    }

    @Test
    void aFolderIsFoundInTheFileSystem() throws Exception {
        FILES.forEach(file -> Documents.writeText(folder.resolve(file), ""));

        assertThat(Recipes.folders(folder.resolve(FILES.get(0)).toUri().toURL()))
                .containsExactlyInAnyOrder("hivemq", "new");
    }

    @Test
    void aFolderIsFoundInAJar() throws Exception {
        Path jar = folder.resolve("with space.jar");
        try (ZipOutputStream zip = new ZipOutputStream(Files.newOutputStream(jar))) {
            for (String file : FILES) {
                zip.putNextEntry(new ZipEntry(file));
            }
        }

        assertThat(Recipes.folders(
                        URI.create("jar:" + jar.toUri() + "!/" + FILES.get(0)).toURL()))
                .containsExactlyInAnyOrder("hivemq", "new");
    }
}
