package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A payload's text, in parts. One of them may be the stamp, by which subscribers recognise and time the message. */
public record PayloadTemplate(List<Part> parts, boolean json) {
    /** A stamp in text is this mark and 24 hexadecimal digits. */
    public static final String STAMP_MARK = "bc~";

    private static final int STAMP_BYTES = STAMP_MARK.length() + 2 * Payload.STAMP_BYTES;
    private static final String JSON_OBJECT = "(?s)\\s*\\{\\s*[\"}].*";
    private static final Pattern RANGE =
            Pattern.compile(":(-?\\d{1,11}(?:\\.\\d{1,6})?)\\.\\.(-?\\d{1,11}(?:\\.\\d{1,6})?)");

    /** A piece of a payload. */
    public sealed interface Part {}

    /** Text that is always the same. */
    public record Text(String text) implements Part {}

    /** The client's number, id or user name. */
    public record OfClient(Template.Field field) implements Part {}

    /** A uniform number between two bounds, which are in units of its last decimal. */
    public record RandomNumber(long least, long most, int decimals) implements Part {}

    /** So many random letters. */
    public record RandomText(int length) implements Part {}

    /** What differs from message to message. */
    public enum OfMessage implements Part {
        SEQUENCE,
        TIME,
        ISO_TIME,
        STAMP
    }

    /** A JSON object without a {@code {stamp}} gets one as its first field, unless it is tiny. */
    public static PayloadTemplate parse(String text) {
        Template template = new Template(text)
                .allowing(
                        "the payload's template",
                        "id",
                        "username",
                        "client",
                        "seq",
                        "time",
                        "isoTime",
                        "random",
                        "text",
                        "stamp");
        boolean json = text.matches(JSON_OBJECT);
        boolean tiny =
                template.fields().isEmpty() && text.getBytes(StandardCharsets.UTF_8).length < Payload.STAMP_BYTES;
        if (json && !tiny && !template.has("stamp")) {
            return parse(text.replaceFirst(
                    "\\{", text.matches("\\s*\\{\\s*}\\s*") ? "{\"stamp\":\"{stamp}\"" : "{\"stamp\":\"{stamp}\","));
        }
        List<Part> parts = new ArrayList<>(List.of(new Text(template.texts().get(0))));
        for (int i = 0; i < template.fields().size(); i++) {
            parts.add(part(template.fields().get(i)));
            parts.add(new Text(template.texts().get(i + 1)));
        }
        PayloadTemplate parsed = new PayloadTemplate(List.copyOf(parts), json);
        require(
                parsed.leastBytes() <= Payload.MOST_BYTES,
                "the payload's template gives more than " + Payload.MOST_BYTES + " bytes. Shorten it.");
        return parsed;
    }

    static boolean looksLikeOne(String text) {
        return text.matches(JSON_OBJECT) || !new Template(text).fields().isEmpty();
    }

    public boolean stamped() {
        return parts.contains(OfMessage.STAMP);
    }

    private static Part part(Template.Field field) {
        return switch (field.name()) {
            case "seq" -> OfMessage.SEQUENCE;
            case "time" -> OfMessage.TIME;
            case "isoTime" -> OfMessage.ISO_TIME;
            case "stamp" -> OfMessage.STAMP;
            case "random" -> randomNumber(field);
            case "text" -> {
                require(field.argument().matches(":\\d{1,7}"), field + " needs a length, as in {text:20}.");
                yield new RandomText(Integer.parseInt(field.argument().substring(1)));
            }
            default -> new OfClient(field);
        };
    }

    private static RandomNumber randomNumber(Template.Field field) {
        Matcher range = RANGE.matcher(field.argument());
        require(range.matches(), field + " needs a range, as in {random:0..100} or {random:-5.0..35.0}.");
        BigDecimal least = new BigDecimal(range.group(1));
        BigDecimal most = new BigDecimal(range.group(2));
        require(least.compareTo(most) <= 0, "in " + field + ", the lower bound comes first.");
        int decimals = Math.max(least.scale(), most.scale());
        return new RandomNumber(
                least.movePointRight(decimals).longValue(),
                most.movePointRight(decimals).longValue(),
                decimals);
    }

    /** No payload is shorter than this. */
    int leastBytes() {
        return (int) Math.min(
                Integer.MAX_VALUE,
                parts.stream().mapToLong(PayloadTemplate::leastBytes).sum());
    }

    private static int leastBytes(Part part) {
        if (part instanceof Text fixed) {
            return fixed.text.getBytes(StandardCharsets.UTF_8).length;
        }
        return part instanceof RandomText random ? random.length : part.equals(OfMessage.STAMP) ? STAMP_BYTES : 1;
    }
}
