package org.brokercast.engine.broker.catalog;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.jar.JarEntry;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.model.document.Documents;

/** Finds the recipes among our resources, so that a new broker needs its folder and no line of Java. */
final class Recipes {
    private static final String FILE = "broker.yaml";

    /** The recipe of the embedded broker. */
    static final String EMBEDDED = "hivemq";

    private static final List<Recipe> ALL = find();

    private Recipes() {}

    static Recipe named(String name) {
        return ALL.stream()
                .filter(recipe -> recipe.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** The names of the brokers that have an image. */
    static List<String> images() {
        return ALL.stream()
                .filter(recipe -> !recipe.image().isEmpty())
                .map(Recipe::name)
                .toList();
    }

    /** The names of the brokers that can be started where they are installed. */
    static List<String> programs() {
        return ALL.stream()
                .filter(recipe -> recipe.program() != null)
                .map(Recipe::name)
                .toList();
    }

    private static List<Recipe> find() {
        YAMLMapper yaml = new YAMLMapper();
        Stream.of(String.class, List.class, Map.class)
                .forEach(type ->
                        yaml.configOverride(type).setSetterInfo(JsonSetter.Value.forValueNulls(Nulls.AS_EMPTY)));
        List<Recipe> recipes = new ArrayList<>();
        try {
            for (String name : folders(Objects.requireNonNull(BrokerSpec.class.getResource(EMBEDDED + "/" + FILE)))) {
                ObjectNode keys = (ObjectNode) yaml.readTree(Documents.resource(BrokerSpec.class, name + "/" + FILE));
                recipes.add(yaml.treeToValue(keys.put("name", name), Recipe.class));
            }
        } catch (IOException | URISyntaxException e) {
            throw new IllegalStateException(e);
        }
        recipes.sort(Comparator.comparing(Recipe::place, Comparator.nullsLast(Integer::compare))
                .thenComparing(Recipe::name));
        return recipes;
    }

    /** The folders with a recipe that lie beside that of a known one, in a jar or in the file system. */
    static List<String> folders(URL known) throws IOException, URISyntaxException {
        if (known.openConnection() instanceof JarURLConnection jar) {
            String parent = jar.getEntryName().replace(EMBEDDED + "/" + FILE, "");
            return jar.getJarFile().stream()
                    .map(JarEntry::getName)
                    .filter(file -> file.startsWith(parent) && file.endsWith("/" + FILE))
                    .map(file -> StringUtils.substringBetween(file, parent, "/"))
                    .toList();
        }
        try (Stream<Path> folders = Files.list(Path.of(known.toURI().resolve("..")))) {
            return folders.filter(folder -> Files.exists(folder.resolve(FILE)))
                    .map(folder -> folder.getFileName().toString())
                    .toList();
        }
    }
}
