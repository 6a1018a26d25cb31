package org.brokercast.app;

import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.brokercast.app.campaign.Shard;
import org.brokercast.app.cep.CepCommand;
import org.brokercast.app.check.CheckCommand;
import org.brokercast.app.compare.CompareCommand;
import org.brokercast.app.console.Console;
import org.brokercast.app.console.ExitCode;
import org.brokercast.app.console.GivenOptions;
import org.brokercast.app.console.Refusal;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.doctor.DoctorCommand;
import org.brokercast.app.export.ExportCommand;
import org.brokercast.app.forecast.CapacityCommand;
import org.brokercast.app.forecast.ForecastCommand;
import org.brokercast.app.forecast.RecordCommand;
import org.brokercast.app.forecast.TrainCommand;
import org.brokercast.app.forecast.ValidateCommand;
import org.brokercast.app.forecast.VerifyCommand;
import org.brokercast.app.load.LoadCommand;
import org.brokercast.app.report.DescribeCommand;
import org.brokercast.app.report.ReportCommand;
import org.brokercast.app.run.InitCommand;
import org.brokercast.app.run.RunCommand;
import org.brokercast.app.serve.PredictCommand;
import org.brokercast.app.serve.ServeCommand;
import org.brokercast.app.size.SizeCommand;
import org.brokercast.app.worker.WorkerCommand;
import org.brokercast.check.standard.Rule;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.workload.Think;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Model.UsageMessageSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.TypeConversionException;

/** The root command. It turns every failure into a message and an exit code. */
@Command(
        name = "brokercast",
        description = "Tells how an MQTT broker behaves under a load. Each command explains itself with --help.",
        mixinStandardHelpOptions = true,
        versionProvider = Brokercast.Version.class,
        scope = ScopeType.INHERIT,
        sortOptions = false,
        usageHelpWidth = 100,
        footerHeading = "%nExample:%n",
        footer = {
            "  brokercast run",
            "  brokercast load --broker mosquitto --publishers 1000 --require 'p99<50ms'",
            "  brokercast check --broker mosquitto"
        })
final class Brokercast {
    @Option(
            names = "--verbose",
            scope = ScopeType.INHERIT,
            description = "Also print the tables, notes and warnings that the answer does not depend on.")
    boolean verbose;

    private Brokercast() {}

    static int execute(Console console, String... arguments) {
        int code;
        try (console.destinations) {
            code = run(console, arguments);
        } catch (RuntimeException | Error problem) {
            code = failed(console, problem);
        }
        if (console.out.checkError()) {
            console.note(
                    "brokercast: Cannot write the result to standard output. Check the free disk space, and the program that reads it.");
            return code == ExitCode.INTERRUPTED || code == ExitCode.BUG ? code : ExitCode.MACHINE;
        }
        return code;
    }

    /** With every command, and with the readers of their options. */
    static CommandLine commandLine(Console console) {
        CommandLine line = new CommandLine(new Brokercast());
        Map<String, List<Object>> groups = new LinkedHashMap<>();
        groups.put(
                "Jobs",
                List.of(
                        new RunCommand(),
                        new LoadCommand(),
                        new SizeCommand(),
                        new CheckCommand(console),
                        new CompareCommand(),
                        CepCommand.class));
        groups.put(
                "The steps of a forecast, in their order",
                List.of(
                        new RecordCommand(),
                        new TrainCommand(),
                        new ForecastCommand(),
                        new CapacityCommand(),
                        new VerifyCommand(),
                        new ValidateCommand()));
        groups.put(
                "Results, and the rest",
                List.of(
                        new ReportCommand(),
                        new DescribeCommand(),
                        new ExportCommand(),
                        new PredictCommand(),
                        new ServeCommand(),
                        new InitCommand(),
                        new DoctorCommand(),
                        new CompletionCommand(),
                        new WorkerCommand()));
        Map<String, List<String>> names = new LinkedHashMap<>();
        groups.forEach((heading, commands) -> {
            List<CommandLine> lines = commands.stream().map(CommandLine::new).toList();
            lines.forEach(line::addSubcommand);
            names.put(heading, lines.stream().map(CommandLine::getCommandName).toList());
        });
        line.getHelpSectionMap().remove(UsageMessageSpec.SECTION_KEY_COMMAND_LIST_HEADING);
        line.getHelpSectionMap().put(UsageMessageSpec.SECTION_KEY_COMMAND_LIST, help -> grouped(help, names));
        line.registerConverter(Duration.class, converter(Brokercast::positiveTime))
                .registerConverter(Think.class, converter(Think::parse))
                .registerConverter(Cap.class, converter(Cap::parse))
                .registerConverter(Protocol.class, converter(Protocol::parse))
                .registerConverter(Driver.class, converter(Driver::parse))
                .registerConverter(ModelKind.class, converter(ModelKind::parse))
                .registerConverter(Rule.class, converter(Rule::parse))
                .registerConverter(Shard.class, converter(Shard::parse))
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setExpandAtFiles(false)
                .setOut(console.out)
                .setErr(console.err)
                .setExecutionStrategy(parsed -> call(console, parsed))
                .setParameterExceptionHandler((problem, words) -> badArguments(console, problem, List.of(words)))
                .setExecutionExceptionHandler((problem, command, parsed) -> failed(console, problem));
        return line;
    }

    /** The commands that are not hidden, under their headings. */
    private static String grouped(CommandLine.Help help, Map<String, List<String>> groups) {
        StringBuilder text = new StringBuilder();
        groups.forEach((heading, names) -> {
            Map<String, CommandLine.Help> commands = new LinkedHashMap<>(help.subcommands());
            commands.keySet().retainAll(names);
            text.append(help.createHeading("%n" + heading + ":%n")).append(help.commandList(commands));
        });
        return text.toString();
    }

    private static int run(Console console, String... arguments) {
        CommandLine line = commandLine(console);
        if (arguments.length == 0) {
            line.usage(console.err);
            return ExitCode.BAD_INPUT;
        }
        return line.execute(arguments);
    }

    private static int call(Console console, CommandLine.ParseResult parsed) {
        console.invokedWith(
                parsed.originalArgs(),
                new GivenOptions(parsed.asCommandLineList().stream()
                        .flatMap(line -> line.getParseResult().matchedOptions().stream())
                        .map(CommandLine.Model.OptionSpec::longestName)
                        .distinct()
                        .toList()));
        for (CommandLine line : parsed.asCommandLineList()) {
            if (line.getCommandSpec().userObject() instanceof Subcommand command) {
                command.use(console);
            }
        }
        return new CommandLine.RunLast().execute(parsed);
    }

    private static Duration positiveTime(String text) {
        Duration time = Units.parseTime(text);
        if (time.isZero()) {
            throw new InputException("the time must be above 0.");
        }
        return time;
    }

    private static <T> ITypeConverter<T> converter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (InputException e) {
                throw new TypeConversionException(e.getMessage());
            }
        };
    }

    private static int badArguments(Console console, ParameterException problem, List<String> words) {
        console.note("brokercast: " + Refusal.of(problem, words));
        CommandLine.UnmatchedArgumentException.printSuggestions(problem, console.err);
        console.note("See '" + problem.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return ExitCode.BAD_INPUT;
    }

    /** What another thread threw arrives wrapped, so the outermost cause that is known decides. */
    static int failed(Console console, Throwable problem) {
        for (Throwable cause : ExceptionUtils.getThrowableList(problem)) {
            if (cause instanceof CancellationException) {
                console.note("brokercast: interrupted.");
                return ExitCode.INTERRUPTED;
            }
            if (cause instanceof InputException || cause instanceof MachineException) {
                console.note("brokercast: " + Refusal.withoutSecrets(String.valueOf(cause.getMessage())));
                return cause instanceof InputException ? ExitCode.BAD_INPUT : ExitCode.MACHINE;
            }
            if (cause instanceof OutOfMemoryError) {
                console.note(
                        "brokercast: Brokercast itself ran out of memory (" + cause.getMessage()
                                + "). The broker is not to blame. Give Java more, as with JAVA_OPTS=-Xmx8g, or use fewer clients or smaller payloads.");
                return ExitCode.MACHINE;
            }
        }
        console.note("brokercast: this is a bug in Brokercast, and no fault of the broker ("
                + ExceptionUtils.getRootCauseMessage(problem) + "). Please report it with what follows.");
        problem.printStackTrace(console.err);
        return ExitCode.BUG;
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {Setup.thisTool()};
        }
    }
}
