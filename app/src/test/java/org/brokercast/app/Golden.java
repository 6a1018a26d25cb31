package org.brokercast.app;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.MappingIterator;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.math.BigDecimal;
import java.math.MathContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.io.file.PathUtils;
import org.brokercast.model.document.Documents;

/**
 * A command that needs no broker, whose output is kept in {@code src/test/resources/golden}.
 *
 * @param words the command line, in which {@code @name} stands for a copy of that fixture, or for a new path
 */
record Golden(String name, String words) {
    private static final Path FOLDER = Path.of("src/test/resources/golden");
    private static final List<Path> FIXTURES = Stream.of("app", "model", "smc")
            .map(module -> Path.of("..", module, "src/test/resources"))
            .toList();
    private static final String QUESTIONS = "msg=publish&subscribers=2&activerequests=1\nmsg=connect\nmsg=nothing\n";
    private static final String ROUGHLY = " --epsilon 0.2 --delta 0.1";
    /** The last digits of a double depend on the processor's exp and log. */
    private static final MathContext DIGITS = new MathContext(6);

    /** These fit or search by simulation, which takes several seconds. */
    static final List<Golden> SLOW = List.of(
            new Golden("train-queue", "train @recording-v1 --model queue --out @model.json"),
            new Golden("capacity-queue", "capacity @queue-v1.json --within 50ms --probability 0.7" + ROUGHLY));

    static final List<Golden> QUICK = List.of(
            new Golden("describe", "describe @recording-v1"),
            new Golden("describe-missing", "describe @nowhere"),
            new Golden("train-linear", "train @recording-v1 --model linear --out @model.json"),
            new Golden("forecast-queue", "forecast @queue-v1.json --clients 2,10 --within 1ms,50ms" + ROUGHLY),
            new Golden("forecast-linear", "forecast @linear-v1.json --clients 3 --within 1ms" + ROUGHLY),
            new Golden("forecast-gru", "forecast @gru-v1.json --clients 3 --within 1ms" + ROUGHLY),
            new Golden("capacity", "capacity @queue-v1.json --within 50ms --probability 0.7 --think 0..50ms" + ROUGHLY),
            new Golden("validate", "validate --from @validation-v1 --models linear" + ROUGHLY),
            new Golden("predict", "predict @linear-v1.json"),
            new Golden("compare", "compare @campaign-v1 @campaign-v1"),
            new Golden("compare-recordings", "compare @recording-v1 @validation-v1"),
            new Golden("report-recordings", "report @recording-v1"),
            new Golden("report-campaign", "report @campaign-v1"),
            new Golden("report-thesis", "report @thesis-v1"),
            new Golden("report-cep", "report @cep-short-v1"),
            new Golden("export", "export @recording-v1 --out @csv"),
            new Golden("cep-predict", "cep predict @cep-v1 900,50,50 17,17,17"));

    static final List<Golden> ALL = Stream.concat(QUICK.stream(), SLOW.stream()).toList();

    /** Runs the command on copies in an empty folder, whose path is then taken out of the output. */
    Invocation run(boolean json, Path scratch) throws IOException {
        List<String> names = Stream.of(words.split(" "))
                .filter(word -> word.startsWith("@"))
                .map(word -> word.substring(1))
                .toList();
        for (String fixture : Set.copyOf(names)) {
            copy(fixture, scratch);
        }
        Invocation run = Invocation.reading(
                QUESTIONS,
                line(json).replaceAll("@\\S+", "{}"),
                names.stream().map(scratch::resolve).toArray(Path[]::new));
        return new Invocation(
                run.exitCode(), run.out().replace(scratch + "/", ""), run.err().replace(scratch + "/", ""));
    }

    private String line(boolean json) {
        return words + (json ? " --json" : "");
    }

    /** The exit code, stdout, warnings and errors. The rest of stderr tells of progress, which depends on the machine's speed. */
    String transcript(boolean json, Invocation run) throws IOException {
        StringBuilder text = new StringBuilder(
                "$ brokercast " + line(json).replace("@", "") + "\nexit code " + run.exitCode() + "\n\n");
        // 'predict' answers in JSON with or without the flag.
        if (json || run.out().startsWith("{")) {
            for (JsonNode document : documents(run)) {
                text.append(Documents.toJson(steady(document))).append('\n');
            }
        } else {
            text.append(run.out());
        }
        run.err()
                .lines()
                .filter(note -> note.startsWith("Warning: ") || note.startsWith("brokercast: "))
                .forEach(note -> text.append("stderr: ").append(note).append('\n'));
        return text.toString();
    }

    static List<JsonNode> documents(Invocation run) throws IOException {
        try (MappingIterator<JsonNode> documents =
                new ObjectMapper().readerFor(JsonNode.class).readValues(run.out())) {
            return documents.readAll();
        }
    }

    /** The same JSON with sorted keys and rounded fractions, so that it is equal on every machine. */
    private static Object steady(JsonNode node) {
        if (node.isObject()) {
            Map<String, Object> fields = new TreeMap<>();
            node.forEachEntry((key, value) -> fields.put(key, steady(value)));
            return fields;
        }
        if (node.isArray()) {
            return node.valueStream().map(Golden::steady).toList();
        }
        return node.isFloatingPointNumber()
                ? BigDecimal.valueOf(node.doubleValue()).round(DIGITS)
                : node;
    }

    Path file(boolean json) {
        return FOLDER.resolve(name + (json ? ".json.txt" : ".txt"));
    }

    private static void copy(String fixture, Path scratch) throws IOException {
        for (Path home : FIXTURES) {
            Path source = home.resolve(fixture);
            if (Files.isDirectory(source)) {
                PathUtils.copyDirectory(source, scratch.resolve(fixture));
            } else if (Files.exists(source)) {
                Files.copy(source, scratch.resolve(fixture));
            }
        }
    }

    @Override
    public String toString() {
        return name;
    }
}
