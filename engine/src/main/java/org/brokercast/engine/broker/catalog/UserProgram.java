package org.brokercast.engine.broker.catalog;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.brokercast.engine.broker.ConfigurationText;
import org.brokercast.engine.broker.Placeholders;
import org.brokercast.engine.broker.TlsListener;
import org.brokercast.engine.broker.Tuning;
import org.brokercast.engine.broker.process.ChildProcess;
import org.brokercast.engine.broker.process.Program;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;

/** Any program, run without a shell, in the folder of the file that describes it. */
record UserProgram(
        @Override String name,
        @Override Optional<String> statedVersion,
        List<String> command,
        Map<String, String> env,
        Path folder,
        @Override Duration leastWarmup,
        @Override Tuning tuning)
        implements Program {

    UserProgram {
        if (command.isEmpty()
                || Stream.of(command, env.values(), tuning.configText().stream().toList())
                        .flatMap(Collection::stream)
                        .noneMatch(text -> text.contains(Placeholders.PORT))) {
            throw new InputException(
                    "'command' must be a list of words, and it, 'env' or 'config' must tell the broker its {port}, "
                            + "as in command: [./my-broker, --listen, \"127.0.0.1:{port}\"].");
        }
        InputException.require(
                tuning.tls() == Tuning.Tls.NONE
                        || (command + " " + env + tuning.configText()).contains(TlsListener.PORT),
                "For TLS, 'command', 'env' or 'config' must tell the broker its {tlsport}, and its {cert} and {key}.");
    }

    /** The program, and each argument that is the file of a script or an archive. Other files may be its output. */
    @Override
    public List<Path> files() {
        String program = command.get(0);
        Path found = (program.contains("/")
                        ? Optional.of(folder.resolve(program))
                                .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
                        : ChildProcess.find(program))
                .orElseThrow(() -> new MachineException("Cannot start " + name + ": '" + program
                        + "' is not an executable program. " + "A relative path starts at " + folder
                        + ", and each argument is an item of its own."));
        Stream<Path> arguments = command.stream()
                .skip(1)
                .filter(word -> word.matches("[^\\p{Cntrl}]*\\.(jar|py|js|mjs|rb|sh|conf|toml|xml|ya?ml)"))
                .map(folder::resolve)
                .filter(Files::isRegularFile);
        return Stream.concat(Stream.of(found), arguments).toList();
    }

    @Override
    public Launch prepare(Placeholders placeholders, Path scratch) throws IOException {
        Path program = files().get(0);
        if (tuning.config() != null) {
            Path copy = scratch.resolve(tuning.config().getFileName());
            Files.writeString(
                    copy,
                    placeholders.set("config", copy).fill(tuning.configText().orElseThrow()));
        }
        List<String> filled = new ArrayList<>(placeholders.fill(command));
        filled.set(0, program.toAbsolutePath().toString());
        return new Launch(filled, placeholders.fill(env), folder);
    }

    /** Arguments and the environment may hold secrets, so only the program is named. */
    @Override
    public Map<String, String> settings() {
        return Map.of("program", command.get(0));
    }

    @Override
    public Map<String, String> configuration() {
        return ConfigurationText.of(
                tuning.configText()
                        .map(text -> Map.of(String.valueOf(tuning.config()), text))
                        .orElse(Map.of()),
                env);
    }

    @Override
    public Pattern versionInOutput() {
        return Recipe.ANY_VERSION;
    }
}
