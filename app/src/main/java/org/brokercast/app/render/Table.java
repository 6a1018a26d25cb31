package org.brokercast.app.render;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** Text in aligned columns: the first to the left and the others, which are numbers as a rule, to the right. */
public final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    private boolean leftAligned;

    public Table(List<String> header) {
        rows.add(header);
    }

    public Table(String... header) {
        this(List.of(header));
    }

    public void add(List<String> row) {
        rows.add(row);
    }

    public void add(Object... cells) {
        add(Arrays.stream(cells).map(String::valueOf).toList());
    }

    /** Aligns every column to the left, for a table of words. */
    public Table leftAligned() {
        leftAligned = true;
        return this;
    }

    boolean isLeftAligned() {
        return leftAligned;
    }

    /** The header, and then the other rows. */
    public List<List<String>> rows() {
        return Collections.unmodifiableList(rows);
    }

    /** A number to a few digits, or a dash where there is none. */
    public static String brief(@Nullable Double number) {
        return number == null ? "-" : Units.brief(number);
    }

    /** A number to fixed decimals, or a dash where there is none. */
    public static String fixed(@Nullable Double number, int decimals) {
        return number == null ? "-" : Units.format("%." + decimals + "f", number);
    }

    @Override
    public String toString() {
        int[] widths = IntStream.range(0, rows.get(0).size())
                .map(column -> rows.stream()
                        .mapToInt(row -> row.get(column).length())
                        .max()
                        .orElseThrow())
                .toArray();
        StringBuilder text = new StringBuilder();
        for (List<String> row : rows) {
            StringBuilder line = new StringBuilder();
            for (int column = 0; column < widths.length; column++) {
                String padding = " ".repeat(widths[column] - row.get(column).length());
                line.append(column == 0 || leftAligned ? row.get(column) + padding : padding + row.get(column))
                        .append("  ");
            }
            text.append(line.toString().stripTrailing()).append('\n');
        }
        return text.toString();
    }
}
