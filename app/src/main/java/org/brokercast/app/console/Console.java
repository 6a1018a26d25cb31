package org.brokercast.app.console;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.BufferedReader;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.app.render.Flags;
import org.brokercast.app.render.Notice;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.app.render.Section;
import org.brokercast.model.Budget;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.jspecify.annotations.Nullable;

/** A command's surroundings. Results go to stdout; progress and warnings go to stderr. */
public final class Console implements Progress {
    private static final Duration REDRAW = Duration.ofMillis(250);
    private static final Duration LOG_EVERY = Duration.ofSeconds(15);
    private static final Duration QUIET_START = Duration.ofSeconds(2);
    private static final Duration FIGURES_HOLD = Duration.ofSeconds(2);
    private static final String ERASE_LINE = "\r\u001b[K";
    private static final String LINE_UP = "\u001b[A";
    /** A line that wrapped could not be erased, so a long one is cut off. */
    private static final String UNWRAPPED = "\u001b[?7l%s\u001b[?7h";

    public final BufferedReader in;
    public final PrintWriter out;
    public final PrintWriter err;
    public final Map<String, String> environment;

    /** Where the command claims its folders and files. They are released for it when it ends. */
    public final Destinations destinations = new Destinations();

    private final boolean terminal;
    private final Set<String> warnings = new LinkedHashSet<>();
    private final Set<String> doubts = new LinkedHashSet<>();
    private Countdown untilUpdate = new Countdown(QUIET_START);

    private final Countdown age = new Countdown(Duration.ZERO);
    private Duration startUp = Duration.ZERO;
    private int drawnLines;
    private volatile String figures = "";
    private volatile Countdown figuresHold = new Countdown(Duration.ZERO);
    private final TimeLeft timeLeft = new TimeLeft();
    private List<String> arguments = List.of();
    private GivenOptions given = new GivenOptions(List.of());
    private boolean verbose;

    /** On a terminal, progress is one line that is redrawn; elsewhere it is an occasional line of its own. */
    public Console(
            BufferedReader in, PrintWriter out, PrintWriter err, boolean terminal, Map<String, String> environment) {
        this.environment = environment;
        this.in = in;
        this.out = out;
        this.err = err;
        this.terminal = terminal;
    }

    @Override
    public void update(String activity, Duration left) {
        show(activity, activity.replaceAll("\\d+|s\\b", ""), left, " (this step has up to %s left)");
    }

    @Override
    public void updateWhole(String activity, Duration left) {
        show(activity, "", left, " (about %s left in all)");
    }

    private void show(String activity, String step, Duration left, String form) {
        if (untilUpdate.expired()) {
            untilUpdate = new Countdown(terminal ? REDRAW : LOG_EVERY);
            String time = timeLeft.phrase(step + form, left);
            status(activity
                    + (time.isEmpty() ? "" : Units.format(form, time))
                    + (figuresHold.expired() ? "" : System.lineSeparator() + figures));
        }
    }

    /** The figures of the last second, which stand below the progress for as long as they are fresh. */
    public void figures(String line) {
        figures = line;
        figuresHold = new Countdown(FIGURES_HOLD);
    }

    /** Shows the present state at once: in place of the last on a terminal, and elsewhere on a line of its own. */
    public void status(String line) {
        err.print(terminal ? erasure() + Units.format(UNWRAPPED, line) : line + System.lineSeparator());
        err.flush();
        drawnLines = terminal ? (int) line.lines().count() : 0;
    }

    @Override
    public void note(String message) {
        erase();
        err.println(worded(message));
    }

    @Override
    public void warn(String message) {
        warnings.add(message);
        if (doubts.add(message)) {
            note("Warning: " + message);
        }
    }

    @Override
    public void detail(String message) {
        if (verbose) {
            note(message);
        }
    }

    @Override
    public void remark(String message) {
        if (warnings.add(message)) {
            detail("Warning: " + message);
        }
    }

    /** The distinct warnings so far, in their order. A saved result keeps these. */
    public List<String> warnings() {
        return List.copyOf(warnings);
    }

    /** Those of the {@link #warnings} that could change the answer, which points to them with {@link PlainAnswer#despite}. */
    public List<String> doubts() {
        return List.copyOf(doubts);
    }

    /** Takes the command line, and the options in it. */
    public void invokedWith(List<String> words, GivenOptions options) {
        arguments = words;
        given = options;
        verbose = words.contains("--verbose");
    }

    public GivenOptions given() {
        return given;
    }

    public boolean verbose() {
        return verbose;
    }

    /** The command that is running, with more words, and without its {@code --out} and some other options that take a value. */
    public String again(String more, String... without) {
        Set<String> dropped = new HashSet<>(List.of(without));
        dropped.add("--out");
        return IntStream.range(0, arguments.size())
                .filter(i -> !dropped.contains(arguments.get(i).replaceFirst("=.*", ""))
                        && (i == 0 || !dropped.contains(arguments.get(i - 1))))
                .mapToObj(i -> PlainAnswer.word(Refusal.withoutSecrets(arguments.get(i))))
                .collect(Collectors.joining(" ", "brokercast ", " " + more))
                .strip();
    }

    /** The warnings so far, for a report that keeps them. */
    public List<Notice> notices() {
        return Notice.of(warnings(), doubts());
    }

    /** Ends a command that writes no report. */
    public int deliver(Report report, boolean json) {
        return deliver(report, json, null);
    }

    /** Ends a command: writes the report's files if there is a folder for them, prints it, and returns the exit code. */
    public int deliver(Report report, boolean json, @Nullable Path folder) {
        for (Notice notice : report.notices()) {
            if (notice.doubt()) {
                warn(notice.text());
            } else {
                remark(notice.text());
            }
        }
        String next = report.answer().next();
        // The launcher tells how it was called, so that the next command can be pasted as it stands.
        Report shown = report.then(next.replace(
                ": brokercast ",
                ": " + PlainAnswer.word(environment.getOrDefault("BROKERCAST_COMMAND", "brokercast")) + " "));
        if (folder != null) {
            ReportFiles.write(report, folder);
            String page = folder.resolve(ReportFiles.PAGE).toString();
            shown = next.contains(page) ? shown : shown.with(Section.plain("The report is " + page + "."));
        }
        result(json, report.json(), shown.text(verbose));
        return ExitCode.of(report);
    }

    /** Counts the time that the process took to get here against every budget. */
    public Console startedAgo(Duration time) {
        startUp = time;
        return this;
    }

    /** A budget that began with the command, less a moment in which to give the answer. Ctrl-C ends it too. */
    public Budget budget(@Nullable Duration time) {
        if (time == null) {
            return Budget.untilInterrupt(null);
        }
        Duration left = time.minus(time.dividedBy(50)).minus(startUp).minus(age.spent());
        return Budget.untilInterrupt(left.isNegative() ? Duration.ZERO : left);
    }

    /** Says that a budget ended before there was any answer, and returns the exit code. */
    public int noAnswer(Budget budget) {
        note(
                budget.interrupted()
                        ? "brokercast: interrupted before there was any answer."
                        : "brokercast: the budget ended before there was any answer. Raise --budget.");
        return budget.interrupted() ? ExitCode.INTERRUPTED : ExitCode.UNDECIDED;
    }

    /** Prints what is no report, such as manifests: as one JSON document, to which the warnings are added, or as text. */
    public void result(boolean json, Object document, String text) {
        erase();
        if (json) {
            ObjectNode tree = (ObjectNode) Documents.toTree(document);
            Set<String> all = new LinkedHashSet<>(warnings);
            tree.path("warnings").forEach(warning -> all.add(warning.asText()));
            out.println(worded(Documents.toJson(tree.set("warnings", Documents.toTree(all)))));
        } else {
            out.println(worded(text.stripTrailing()));
        }
    }

    private String worded(String text) {
        return Flags.in(destinations.withoutScratch(text));
    }

    private void erase() {
        if (drawnLines > 0) {
            err.print(erasure());
            err.flush();
            drawnLines = 0;
        }
    }

    private String erasure() {
        return ERASE_LINE + (LINE_UP + ERASE_LINE).repeat(Math.max(0, drawnLines - 1));
    }
}
