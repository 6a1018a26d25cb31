package org.brokercast.engine.broker;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.commons.io.FilenameUtils;
import org.apache.commons.lang3.StringUtils;

/**
 * Takes the secrets out of a broker's configuration, so that results can keep the rest. The formats are many, so it
 * goes by lines and words, and leaves out too much rather than too little.
 */
public final class ConfigurationText {
    public static final String LEFT_OUT = "(left out)";

    /** A word that announces a secret. A list of properties puts the name in one line and the "value" in the next. */
    private static final Pattern SECRET_WORD = Pattern.compile(
            "(?i)(?<![\\w-])(?=[\\w-]*?(?:pass|pw|secret|token|key|cookie|cred|psk|auth|user|login|salt|hash|jwt|bearer|private|licen[cs]e|dsn|header|value|(?<![a-z])pin(?![a-z])))[\\w-]++");

    private static final Pattern BEFORE_KEY = Pattern.compile("(?s)[\\s\"'-]*+[\\w.-]*+|.*(?:[{,]\\s*\"?|<)");
    private static final Pattern SWITCH = Pattern.compile("(?i)[\\s\"':=]*(?:true|false|on|off)[\\s\"',]*");
    private static final Pattern COMMENT = Pattern.compile("^\\s*[;%].*|(?:^|\\s)(?:#|//|%%).*");
    private static final Pattern BLOCK_COMMENT = Pattern.compile("(?sm)<!--.*?(?:-->|\\z)|(?<!\\S)/\\*.*?(?:\\*/|\\z)");
    private static final Pattern LONG_TEXT = Pattern.compile(
            "(?s)-----BEGIN.*?(?:-----END[^\\n]*?-----|\\z)|\"\"\".*?(?:\"\"\"|\\z)|<!\\[CDATA\\[.*?(?:]]>|\\z)");

    /** What stands before the host in an address. */
    private static final Pattern LOGIN =
            Pattern.compile("(?<=://).*(?=@)|(?<![^\\s\"'=>])(?![a-z+]+://)[^\\s\"'=>:]++:\\S*(?=@)");

    private static final Pattern URL_PATH = Pattern.compile("(://[^/?\\s]*+[/?])[^\\s\"'<]+");

    /** Letters and digits, but neither a word, nor a word with a short number, nor a number with a unit. */
    private static final Pattern RANDOM_WORD = Pattern.compile(
            "(?<!\\p{Alnum})(?!(?:[A-Z]?[a-z]{1,20}(?:[A-Z][a-z]{2,20}){0,5}\\d{0,2}|[A-Z]{1,20}\\d{0,2}|TLSv\\d|\\d{1,12}[A-Za-z]{0,3})(?!\\p{Alnum}))\\p{Alnum}++");

    private static final Pattern PLAIN_VALUE =
            Pattern.compile("(?i)true|false|on|off|[\\d.]{1,15}[a-z]{0,2}|(?:\\{[a-z]+\\d?}:?){1,2}");

    private ConfigurationText() {}

    /** Each file under its bare name. Of the environment, only numbers and switches are kept. */
    public static Map<String, String> of(Map<String, String> files, Map<String, String> env) {
        Map<String, String> texts = new TreeMap<>();
        files.forEach((path, text) -> texts.put(FilenameUtils.getName(path), withoutSecrets(text)));
        new TreeMap<>(env)
                .forEach((key, value) -> texts.merge(
                        "environment",
                        key + "="
                                + (PLAIN_VALUE.matcher(value).matches()
                                                && !SECRET_WORD.matcher(key).find()
                                        ? value
                                        : LEFT_OUT),
                        (lines, line) -> lines + "\n" + line));
        return texts;
    }

    /** Comments go too, since an old password is often kept in one. */
    static String withoutSecrets(String text) {
        String plain = BLOCK_COMMENT
                .matcher(LONG_TEXT.matcher(text).replaceAll(LEFT_OUT))
                .replaceAll("");
        Deque<String> lines = plain.lines()
                .filter(line -> !COMMENT.matcher(line).replaceFirst("").isBlank())
                .collect(Collectors.toCollection(ArrayDeque::new));
        List<String> kept = new ArrayList<>();
        while (!lines.isEmpty()) {
            String whole = lines.remove();
            String line = COMMENT.matcher(whole).replaceFirst("");
            Matcher secret = SECRET_WORD.matcher(line);
            if (!secret.find() || SWITCH.matcher(line.substring(secret.end())).matches()) {
                kept.add(withoutRandomWords(line));
                continue;
            }
            String before = line.substring(0, secret.start());
            String after = whole.substring(secret.end());
            boolean isKey = BEFORE_KEY.matcher(before).matches();
            kept.add(withoutRandomWords(isKey && !after.isBlank() ? before + secret.group() : before)
                            .stripTrailing()
                    + (before.endsWith("<") ? "> " : " ")
                    + LEFT_OUT);
            if (isKey || !after.isBlank()) {
                skipValue(lines, whole, after, before.endsWith("<") ? "</" + secret.group() : "");
            }
        }
        return String.join("\n", kept);
    }

    /** Drops the lines over which a value goes on: within its element, brackets or quotes, or indented below its key. */
    private static void skipValue(Deque<String> lines, String first, String after, String endTag) {
        boolean inElement = !after.contains(endTag) && !after.stripTrailing().endsWith("/>");
        int brackets = openBrackets(after);
        int quotes = StringUtils.countMatches(first, '"');
        boolean continued = after.matches("[\\s\"':=]*") || after.endsWith("\\");
        while (!lines.isEmpty()
                && (inElement
                        || brackets > 0
                        || quotes % 2 == 1
                        || continued
                        || indent(lines.element()) > indent(first)
                        || lines.element().startsWith("- ", indent(first)))) {
            String line = lines.remove();
            inElement &= !line.contains(endTag);
            brackets += openBrackets(line);
            quotes += StringUtils.countMatches(line, '"');
            continued = line.endsWith("\\");
        }
    }

    private static int openBrackets(String text) {
        return text.chars()
                .map(c -> c == '{' || c == '[' ? 1 : c == '}' || c == ']' ? -1 : 0)
                .sum();
    }

    private static int indent(String line) {
        return line.length() - line.stripLeading().length();
    }

    private static String withoutRandomWords(String line) {
        String address = URL_PATH.matcher(LOGIN.matcher(line).replaceAll("...")).replaceAll("$1...");
        return RANDOM_WORD.matcher(address).replaceAll(LEFT_OUT);
    }
}
