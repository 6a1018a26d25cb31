package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.Reader;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.text.StringTokenizer;
import org.brokercast.app.console.Console;
import org.brokercast.app.render.Page;
import org.brokercast.model.document.Documents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import picocli.CommandLine;

class ManualTest {
    private static final Pattern LINK = Pattern.compile("\\]\\((?!https?:)([^)#]*)#?([^)]*)\\)");

    static Stream<Path> pages() throws IOException {
        return Stream.concat(Stream.of(Manual.README), Manual.pages("docs").stream());
    }

    private static CommandLine commandLine() {
        PrintWriter nowhere = new PrintWriter(Writer.nullWriter());
        return Brokercast.commandLine(
                new Console(new BufferedReader(Reader.nullReader()), nowhere, nowhere, false, Map.of()));
    }

    static Stream<CommandLine> commands() {
        return below(commandLine())
                .filter(line -> !line.getCommandSpec().usageMessage().hidden());
    }

    private static Stream<CommandLine> below(CommandLine line) {
        return Stream.concat(
                Stream.of(line), line.getSubcommands().values().stream().flatMap(ManualTest::below));
    }

    private static void parse(String command) {
        String[] words = new StringTokenizer(
                        command.replaceFirst(".*?brokercast ", "")
                                .replace("%%", "%")
                                .replaceFirst("\\)$", ""),
                        ' ',
                        '\'')
                .getTokenArray();
        assertThatCode(() -> commandLine().parseArgs(words)).as(command).doesNotThrowAnyException();
    }

    @ParameterizedTest
    @MethodSource("pages")
    void everyLinkLeadsToAFileAndAHeading(Path page) throws IOException {
        for (MatchResult link : LINK.matcher(Files.readString(page)).results().toList()) {
            Path target = link.group(1).isEmpty() ? page : page.resolveSibling(link.group(1));
            assertThat(target).exists();
            if (!link.group(2).isEmpty()) {
                assertThat(Files.readAllLines(target).stream()
                                .filter(line -> line.startsWith("#"))
                                .map(line -> line.replaceAll("^#+ |[^\\p{L}\\d -]", "")
                                        .replace(' ', '-')
                                        .toLowerCase(Locale.ROOT)))
                        .as(link.group())
                        .contains(link.group(2));
            }
        }
    }

    @Test
    void everyCommandOfTheManualHasOnlyOptionsThatExist() throws IOException {
        for (Path page : pages().toList()) {
            Manual.commands(page).forEach(ManualTest::parse);
        }
    }

    @Test
    void theReadmesJobsAreAmongTheCommandsThatTheGuidesRun() throws IOException {
        List<String> run = new ArrayList<>(List.of("./brokercast run", "./brokercast doctor"));
        for (Path guide : Manual.pages("docs/guides")) {
            run.addAll(Manual.commands(guide));
        }
        assertThat(Manual.commands(Manual.README)).hasSizeGreaterThan(6).isSubsetOf(run);
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandsHelpHasAnExampleOfItself(CommandLine command) {
        List<String> examples = Stream.of(
                        command.getCommandSpec().usageMessage().footer())
                .filter(line -> line.contains("brokercast "))
                .toList();
        assertThat(examples)
                .anyMatch(line -> line.contains(command.getCommandSpec().qualifiedName()));
        examples.forEach(ManualTest::parse);
    }

    @Test
    void theGlossaryHasEveryTermThatAReportExplains() throws IOException {
        String terms = Files.readAllLines(Path.of("../docs/glossary.md")).stream()
                .map(row -> row.replaceFirst("\\| (.*?) \\|.*", "$1"))
                .collect(Collectors.joining("\n"));
        assertThat(Documents.readYamlResource(Page.class, "terms.yaml", JsonNode.class))
                .isNotEmpty()
                .allSatisfy(term -> assertThat(terms)
                        .containsPattern("(?i)" + term.get("word").asText()));
    }
}
