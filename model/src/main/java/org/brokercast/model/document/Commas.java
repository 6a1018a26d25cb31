package org.brokercast.model.document;

import java.util.List;
import org.brokercast.model.InputException;

/** Tells a comma between two numbers from one that may be part of a number, as in {@code 1,500}. */
public final class Commas {
    private Commas() {}

    /** Refuses the value of a flag that takes a list of numbers, if one of its commas may group digits. */
    public static void checkList(String flag, String text) {
        List<String> items = List.of(text.split(","));
        for (int i = 1; i < items.size(); i++) {
            if (mayGroupDigits(items, i)) {
                String apart = "repeat the flag, as in " + String.join(" ", flag, items.get(i - 1), flag, items.get(i));
                throw new InputException(flag + " " + question(items.get(i - 1) + "," + items.get(i), apart));
            }
        }
    }

    /**
     * Whether the comma before an item may group thousands. It may in {@code 10,000}, since nobody writes 0 as 000; in
     * {@code 1,500}; and in {@code 800,1,500}, where the list would otherwise fall. The lists {@code 50,100}, {@code
     * 1,100,200} and {@code 1,500,1000} are taken as they stand.
     */
    static boolean mayGroupDigits(List<String> items, int index) {
        String left = items.get(index - 1);
        String right = items.get(index);
        if (!left.matches("[1-9]\\d{0,2}") || !right.matches("\\d{3}")) {
            return false;
        }
        boolean falls = index > 1 && items.get(index - 2).length() > left.length();
        boolean ungrouped = items.stream().anyMatch(item -> item.matches("\\d{4,}"));
        return right.startsWith("0") || (!ungrouped && (falls || (left.length() == 1 && items.size() == 2)));
    }

    /** Asks what a text such as {@code 1,500} or {@code 2,5} means. */
    static String question(String text, String toSeparate) {
        String one = text.matches("(.*\\D)?[1-9]\\d{0,2}(,\\d{3})+(\\D.*)?")
                ? text.replace(",", "")
                : text.replace(',', '.');
        return "'" + text + "': is this one number or two? For one, write " + one + ". For two, " + toSeparate + ".";
    }
}
