package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.File;
import java.util.Collection;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.brokercast.app.render.Flags;
import org.brokercast.model.Setting;
import org.brokercast.model.document.Documents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Only the command line knows its flags. The modules below mention a {@link Setting}, which each kind of user hears in their own terms. */
class FlagsArchitectureTest {
    private static final Pattern TEXT = Pattern.compile("\"(?:\\\\.|[^\"\\\\\\n])*+\"");
    private static final Pattern FLAG = Pattern.compile("(?<![\\w-])--[a-z][a-z-]*");

    /** These pass options to docker and to systemd. */
    private static final Set<String> OF_OTHER_PROGRAMS =
            Set.of("ContainerBroker.java", "Systemd.java", "SystemdScope.java");

    private static final Set<String> FLAGS = ManualTest.commands()
            .flatMap(command -> command.getCommandSpec().optionsMap().keySet().stream())
            .collect(Collectors.toSet());

    @ParameterizedTest
    @ValueSource(strings = {"model", "smc", "engine", "check", "bench"})
    void noTextOfALowerModuleNamesAFlag(String module) {
        Collection<File> sources =
                FileUtils.listFiles(new File("../" + module + "/src/main/java"), new String[] {"java"}, true);

        assertThat(sources).isNotEmpty();
        assertThat(sources.stream()
                        .filter(source -> !OF_OTHER_PROGRAMS.contains(source.getName()))
                        .flatMap(FlagsArchitectureTest::flagsIn))
                .isEmpty();
    }

    private static Stream<String> flagsIn(File source) {
        return TEXT.matcher(Documents.readText(source.toPath(), 1 << 20))
                .results()
                .flatMap(text -> FLAG.matcher(text.group()).results())
                .map(MatchResult::group)
                .filter(FLAGS::contains)
                .map(flag -> source.getName() + " names " + flag);
    }

    @Test
    void everySettingIsAFlagOfSomeCommand() {
        assertThat(Stream.of(Setting.values()).map(setting -> Flags.in(setting.toString())))
                .isSubsetOf(FLAGS);
    }
}
