package org.brokercast.app;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** Text in aligned columns: the first to the left, the others to the right. */
final class Table {
    private final List<List<String>> rows = new ArrayList<>();

    Table(List<String> header) {
        rows.add(header);
    }

    Table(String... header) {
        this(List.of(header));
    }

    void add(List<String> row) {
        rows.add(row);
    }

    void add(Object... cells) {
        add(Arrays.stream(cells).map(String::valueOf).toList());
    }

    /** A number to fixed decimals, or a dash where there is none. */
    static String fixed(@Nullable Double number, int decimals) {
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
            for (int column = 0; column < widths.length; column++) {
                String padding = " ".repeat(widths[column] - row.get(column).length());
                text.append(column == 0 ? row.get(0) + padding : "  " + padding + row.get(column));
            }
            text.append('\n');
        }
        return text.toString();
    }
}
