package org.brokercast.app.doctor;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.brokercast.app.render.Flags;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Table;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.SpeedControl;
import org.brokercast.smc.forecast.OtherMachine;
import org.jspecify.annotations.Nullable;

/**
 * What {@code doctor} found. It names no user, host or secret, so that it can go into a bug report.
 *
 * @param referenceMicros the canary's usual cost on this machine; absent where none can run
 */
public record Diagnosis(
        String format,
        int version,
        String tool,
        Setup.Machine machine,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable Double referenceMicros,
        List<Item> checks) {
    static final String FORMAT = "brokercast-doctor";
    static final int VERSION = 1;

    public enum Status {
        OK,
        LIMITED,
        MISSING;

        @JsonValue
        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * One thing that was looked at.
     *
     * @param text what was found and, unless all is well, what to do
     * @param figure the number in the text, where it has one
     */
    public record Item(
            String name,
            Status status,
            String text,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Double figure) {
        Item(String name, Status status, String text) {
            this(name, status, text, null);
        }
    }

    public Diagnosis {
        Objects.requireNonNull(machine);
    }

    Diagnosis(List<Item> checks, @Nullable Double referenceMicros) {
        this(FORMAT, VERSION, Setup.thisTool(), Setup.Machine.here(), referenceMicros, checks);
    }

    /** Reads a saved one, and refuses it unless it tells its machine's speed. */
    public static Diagnosis read(Path file) {
        Diagnosis saved = Documents.readVersioned(file, FORMAT, VERSION, Diagnosis.class);
        InputException.require(
                saved.referenceMicros != null && SpeedControl.isReference(saved.referenceMicros),
                file
                        + " has no usable 'referenceMicros', which is its machine's speed. Write the file again with 'brokercast doctor --json' of this version.");
        return saved;
    }

    /** The machine of one that was {@linkplain #read read}, against that of a recording. */
    public OtherMachine against(Setup recorded) {
        return OtherMachine.of(machine, Objects.requireNonNull(referenceMicros), recorded);
    }

    String text() {
        Table table = new Table("check", "result", "").leftAligned();
        for (Item item : checks) {
            List<String> lines =
                    Flags.in(item.text).lines().flatMap(Diagnosis::wrapped).toList();
            table.add(item.name, item.status, lines.get(0));
            lines.stream().skip(1).forEach(line -> table.add("", "", line));
        }
        return tool + " on " + machine.phrase() + "\n\n" + table;
    }

    /** A command, which is indented, stays in one piece. */
    private static Stream<String> wrapped(String line) {
        return line.startsWith(" ")
                ? Stream.of(line)
                : Pattern.compile("\\S.{0,79}(?= |$)|\\S+")
                        .matcher(line)
                        .results()
                        .map(MatchResult::group);
    }

    PlainAnswer answer() {
        if (works(Checks.CAPS)) {
            return new PlainAnswer(
                    "This machine can cap a broker, so it can do every job.",
                    "",
                    "for the quick start, run: brokercast run");
        }
        if (checks.stream().anyMatch(item -> item.name.equals(Checks.EVEN) && item.status != Status.MISSING)) {
            return new PlainAnswer(
                    "This machine has no kernel quota for a program, so Brokercast slows one with an even cap.",
                    "",
                    "for the quick start, run: brokercast run");
        }
        return works(Checks.ENGINE)
                ? new PlainAnswer(
                        "This machine can cap a broker only in a container.",
                        "",
                        "for the quick start, run: brokercast run --broker docker:mosquitto")
                : new PlainAnswer(
                        "This machine can load and check a broker, but cannot cap one yet.",
                        "",
                        "for the quick start, run: brokercast run");
    }

    private boolean works(String name) {
        return checks.stream().anyMatch(item -> item.name.equals(name) && item.status == Status.OK);
    }
}
