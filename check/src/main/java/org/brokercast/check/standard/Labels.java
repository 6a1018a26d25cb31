package org.brokercast.check.standard;

import java.util.List;
import java.util.Locale;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;

/** The names by which users and files know the constants of a check, such as {@code keep-alive}. */
public final class Labels {
    private Labels() {}

    public static String of(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static String words(Enum<?> constant) {
        return of(constant).replace('-', ' ');
    }

    /** Takes any letter case, and an underscore for a hyphen. */
    static <E extends Enum<E>> E parse(String text, String kind, List<E> all) {
        return all.stream()
                .filter(constant -> of(constant).equalsIgnoreCase(text.strip().replace('_', '-')))
                .findFirst()
                .orElseThrow(() -> new InputException(
                        "'" + text + "' is not " + (kind.startsWith("a") ? "an " : "a ") + kind + ". Did you mean "
                                + Documents.nearest(text, all) + "? The " + kind + "s are " + all + "."));
    }
}
