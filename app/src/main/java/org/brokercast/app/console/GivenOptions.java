package org.brokercast.app.console;

import java.util.List;
import java.util.function.Predicate;
import org.brokercast.model.InputException;

/**
 * The options that stand on the command line, by their longest names. One that can have no effect is refused, since its
 * user would take the answer for one to another question.
 */
public record GivenOptions(List<String> names) {
    /**
     * Refuses any of some options, if a condition holds.
     *
     * @param where ends the sentence "--clients has no effect", as "without --live" does
     */
    public void refuse(boolean condition, String where, String... options) {
        refuse(
                condition,
                where,
                names.stream().filter(List.of(options)::contains).toList());
    }

    /** The same for all other options than these, {@code --json} and {@code --verbose}. */
    public void refuseAllBut(boolean condition, String where, String... options) {
        refuse(
                condition,
                where,
                names.stream()
                        .filter(name -> !List.of(options).contains(name)
                                && !List.of("--json", "--verbose").contains(name))
                        .toList());
    }

    /** Refuses the options about the machine's speed, which bear on a cap, and on the CPU time of a broker that we start. */
    public void refuseUnusedSpeed(boolean capped, boolean launched) {
        refuse(!capped, "without a cap, which --cpu sets", "--fixed-quota");
        refuse(!launched, "on a broker that is given by URL", "--reference");
    }

    /**
     * Refuses those that are {@code idle}.
     *
     * @param why what follows "has no effect", up to the end of the remedy
     */
    public void refuse(Predicate<String> idle, String why) {
        List<String> unused = names.stream().filter(idle).toList();
        InputException.require(unused.isEmpty(), subject(unused) + why);
    }

    private static String subject(List<String> unused) {
        return String.join(" and ", unused) + (unused.size() == 1 ? " has" : " have") + " no effect ";
    }

    private static void refuse(boolean condition, String where, List<String> unused) {
        InputException.require(
                !condition || unused.isEmpty(),
                subject(unused) + where + ". Leave " + (unused.size() == 1 ? "it" : "them") + " out.");
    }
}
