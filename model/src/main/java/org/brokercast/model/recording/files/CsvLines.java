package org.brokercast.model.recording.files;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.CsvRecord;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;

/** One CSV file of a recording, as we or mqttCheck wrote it, or as a spreadsheet saved it again. It stands at one line at a time. */
final class CsvLines {
    private static final int MOST_TITLE_LINES = 20;
    private static final int CHECK_INTERRUPT_EVERY = 10_000;
    private static final int MOST_QUOTED = 60;

    /** Data frames write a column with blanks in this way. It is never three zeros, which may be thousands. */
    private static final String WHOLE_ENDING = ".0";

    private final Path file;
    private final List<String> keyColumns;
    private final int[] positions = new int[Column.ALL.size()];
    private List<String> names = List.of();
    private List<String> fields = List.of();
    private long line;
    private char separator;
    private int width;

    /** The header is the first line that names the key columns. */
    CsvLines(Path file, String... keyColumns) {
        this.file = file;
        this.keyColumns = List.of(keyColumns);
    }

    static CsvLines ofOperations(Path file) {
        return new CsvLines(file, Column.MSG.header, Column.DURATION.header);
    }

    /** Visits every line that is not blank. A recording that was cut short may end in a torn one. */
    void forEachLine(boolean cutShort, Runnable afterHeader, Runnable action) {
        try (BufferedReader text = new BufferedReader(Documents.openText(file))) {
            readHeader(text);
            afterHeader.run();
            long headerLine = line;
            Iterator<CsvRecord> records = csv().ofCsvRecord(text).iterator();
            while (records.hasNext()) {
                CsvRecord record = records.next();
                fields = record.getFields();
                line = headerLine + record.getStartingLineNumber();
                boolean torn = cutShort
                        && !records.hasNext()
                        && (fields.size() < width || fields.get(width - 1).isBlank());
                if (!torn && !fields.stream().allMatch(String::isBlank)) {
                    checkWidth();
                    action.run();
                }
                if (line % CHECK_INTERRUPT_EVERY == 0) {
                    Progress.checkInterrupt();
                }
            }
        } catch (IOException e) {
            throw InputException.unreadable(file, e);
        } catch (UncheckedIOException e) {
            throw InputException.unreadable(file, Objects.requireNonNull(e.getCause()));
        } catch (CsvParseException e) {
            throw new InputException(file + ", after line " + line + ": not CSV. Check the quotes there.", e);
        }
    }

    private CsvReader.CsvReaderBuilder csv() {
        return CsvReader.builder()
                .fieldSeparator(separator)
                .allowExtraFields(true)
                .allowMissingFields(true);
    }

    private void readHeader(BufferedReader text) throws IOException {
        String header;
        do {
            header = text.readLine();
            if (header == null || ++line > MOST_TITLE_LINES) {
                throw new InputException(file + " has no header with the columns " + String.join(" and ", keyColumns)
                        + ". Restore its first line.");
            }
        } while (!namesColumns(header));
        separator = header.replaceAll("[^,;\t|]", "").charAt(0);
        names = csv().ofCsvRecord(header).iterator().next().getFields().stream()
                .map(String::strip)
                .toList();
        width = IntStream.range(0, names.size())
                        .filter(i -> !names.get(i).isEmpty())
                        .max()
                        .orElse(0)
                + 1;
        Column.ALL.forEach(column -> positions[column.ordinal()] = find(column.header));
    }

    private boolean namesColumns(String line) {
        return Stream.of(line.split("[,;\t|]", -1))
                .map(name -> bare(name.replace("\"", "")))
                .toList()
                .containsAll(keyColumns.stream().map(CsvLines::bare).toList());
    }

    /** The position of a column, or -1. Letter case, spaces and a leading # do not matter. */
    int find(String name) {
        int[] found = IntStream.range(0, names.size())
                .filter(i -> bare(names.get(i)).equals(bare(name)))
                .toArray();
        if (found.length > 1) {
            throw fault("the header has " + found.length + " columns named " + name + ". Keep one.");
        }
        return found.length == 0 ? -1 : found[0];
    }

    private static String bare(String name) {
        return name.toLowerCase(Locale.ROOT).replaceAll("[#_\\s]", "");
    }

    int require(String name) {
        int position = name.isBlank() ? -1 : find(name);
        if (position < 0) {
            throw fault("the header has no column named " + name + "; the nearest is " + Documents.nearest(name, names)
                    + ". Correct the name, or restore the column.");
        }
        return position;
    }

    boolean has(Column column) {
        return at(column) >= 0;
    }

    int at(Column column) {
        return positions[column.ordinal()];
    }

    private void checkWidth() {
        if (fields.size() < width
                || !fields.subList(width, fields.size()).stream().allMatch(String::isBlank)) {
            throw fault(Units.counted(fields.size(), "field") + ", where " + width
                    + " are expected. Correct or remove that line.");
        }
    }

    String text(int position) {
        return fields.get(position).strip();
    }

    String text(Column column) {
        return text(at(column));
    }

    long whole(Column column, long least, long most) {
        return whole(at(column), least, most);
    }

    long whole(int position, long least, long most) {
        try {
            long value = Long.parseLong(Strings.CS.removeEnd(text(position), WHOLE_ENDING));
            if (value >= least && value <= most) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw bad(position, "a whole number, in digits alone");
        }
        throw bad(position, "a number from " + least + " to " + most);
    }

    /** A comma is a decimal mark unless it separates the fields. */
    double number(int position) {
        try {
            double value = new BigDecimal(text(position).replace(separator == ',' ? '.' : ',', '.')).doubleValue();
            if (value >= 0 && value <= Float.MAX_VALUE) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw bad(position, "a number, without a unit or thousands separators");
        }
        throw bad(position, "a number, not below 0");
    }

    <T> T oneOf(Column column, List<T> choices) {
        String text = text(column);
        for (T choice : choices) {
            if (choice.toString().equalsIgnoreCase(text)) {
                return choice;
            }
        }
        throw bad(at(column), "one of " + choices);
    }

    InputException bad(int position, String expected) {
        return fault(names.get(position) + " is '"
                + StringUtils.abbreviate(StringUtils.normalizeSpace(text(position)), MOST_QUOTED) + "', and must be "
                + expected + ". Correct or remove that line.");
    }

    InputException fault(String problem) {
        return new InputException(file + ", line " + line + ": " + problem);
    }
}
