package org.brokercast.app.console;

import java.util.List;
import java.util.regex.Pattern;
import picocli.CommandLine;
import picocli.CommandLine.ParameterException;

/** Words the refusal of a command line, without repeating what may be a secret. */
public final class Refusal {
    private static final Pattern OPTION = Pattern.compile("(?s)--?\\p{Alpha}.*");
    private static final Pattern ABOUT_LOGIN = Pattern.compile("(?is)-+(p|pw.*|.*(user|pas+w|pass|token|secret).*)");

    private Refusal() {}

    /** An unknown option is named alone, since the words after it may be its value, whatever they were taken for. */
    public static String of(ParameterException problem, List<String> words) {
        CommandLine command = problem.getCommandLine();
        List<String> unmatched = problem instanceof CommandLine.UnmatchedArgumentException known
                ? known.getUnmatched()
                : command.getUnmatchedArguments();
        String unknown = unmatched.stream()
                .filter(OPTION.asMatchPredicate())
                .map(Refusal::name)
                .findFirst()
                .orElse(null);
        if (unknown != null) {
            boolean hint = ABOUT_LOGIN.matcher(unknown).matches()
                    && command.getCommandSpec().findOption("--password-env") != null;
            return "Unknown option: '" + unknown + "'."
                    + (hint
                            ? " Other users can read a command line, so give a login with --username, and --password-env or --password-file."
                            : "");
        }
        if (!unmatched.isEmpty() && words.stream().anyMatch(ABOUT_LOGIN.asMatchPredicate())) {
            return "A word belongs to no option. It is not repeated here, since it may be a password.";
        }
        return withoutSecrets(String.valueOf(problem.getMessage()));
    }

    /** After a single dash, a value may follow the first letter at once. */
    private static String name(String option) {
        return option.startsWith("--")
                ? option.replaceFirst("(?s)[^\\w-].*", "")
                : option.substring(0, 2) + (option.length() > 2 ? "..." : "");
    }

    /** Takes the login and the query out of each URL, also of one that was taken for a path, and the value out of a password's option. */
    public static String withoutSecrets(String text) {
        return text.replaceAll("(\\b\\p{Alpha}+:/+)[^\\s?]*@", "$1...@")
                .replaceAll("(\\b\\p{Alpha}+:/[^\\s?]*\\?)\\S*[^\\s'.,:]", "$1...")
                .replaceAll("(?i)(--(password|token|secret)=)\\S*[^\\s'.,:]", "$1...");
    }
}
