package org.brokercast.model.recording;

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
import java.util.function.Consumer;
import org.brokercast.model.Documents;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;

/** Parses {@code operations.csv}, as we wrote it or as a spreadsheet saved it again. */
final class RowReader {
    private static final int MOST_TITLE_LINES = 20;
    private static final int CHECK_INTERRUPT_EVERY = 10_000;

    private final Path file;
    private final Manifest manifest;
    private final int[] positions = new int[Column.ALL.size()];
    private List<String> fields = List.of();
    private long line;
    private char separator;
    private int width;

    RowReader(Path file, Manifest manifest) {
        this.file = file;
        this.manifest = manifest;
    }

    void forEach(Consumer<Row> action) {
        try (BufferedReader text = new BufferedReader(Documents.openText(file))) {
            readHeader(text);
            long headerLine = line;
            Iterator<CsvRecord> records = csv().ofCsvRecord(text).iterator();
            while (records.hasNext()) {
                CsvRecord record = records.next();
                fields = record.getFields();
                line = headerLine + record.getStartingLineNumber();
                // A recording that was cut short may end in the middle of a line.
                boolean torn = !manifest.complete() && !records.hasNext() && !whole();
                if (!torn && !fields.stream().allMatch(String::isBlank)) {
                    action.accept(row());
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
                throw new InputException(file + " has no header with a Duration column. Restore its first line.");
            }
        } while (!header.toLowerCase(Locale.ROOT).matches(".*[,;\t|]\\W*duration\\W*([,;\t|].*)?"));
        separator = header.replaceAll("[^,;\t|]", "").charAt(0);
        List<String> names = csv().ofCsvRecord(header).iterator().next().getFields().stream()
                .map(name -> name.strip().toLowerCase(Locale.ROOT))
                .toList();
        for (Column column : Column.ALL) {
            String name = column.header.toLowerCase(Locale.ROOT);
            int position = names.indexOf(name);
            if ((position < 0 && !column.optional()) || position != names.lastIndexOf(name)) {
                throw new InputException(file + ", line " + line + ": the header needs exactly one column named "
                        + column.header + ". Restore it.");
            }
            positions[column.ordinal()] = position;
            width = Math.max(width, position + 1);
        }
    }

    private boolean whole() {
        return fields.size() >= width && !fields.get(width - 1).isBlank();
    }

    private Row row() {
        if (fields.size() < width
                || !fields.subList(width, fields.size()).stream().allMatch(String::isBlank)) {
            throw new InputException(file + ", line " + line + ": " + fields.size() + " fields, where " + width
                    + " are expected. Correct or remove that line.");
        }
        Features features = new Features();
        for (Column column : Column.ALL) {
            if (column.feature != null) {
                features.set(column.feature, whole(column, Long.MAX_VALUE));
            }
        }
        int caseId = (int) whole(Column.CASE, manifest.cases().size() - 1);
        Row.Place place = new Row.Place(
                caseId,
                (int) whole(Column.CLIENT, manifest.cases().get(caseId).clients() - 1),
                count(Column.SESSION),
                count(Column.STEP),
                oneOf(Column.PHASE, List.of(Phase.values())),
                whole(Column.GLOBAL_ID, Long.MAX_VALUE),
                whole(Column.ID_FOR_CLIENT, Long.MAX_VALUE));
        Row.Outcome outcome = new Row.Outcome(
                millis(Column.DURATION),
                flag(Column.SUCCESS),
                text(Column.EXCEPTION),
                count(Column.END_ACTIVE_REQUESTS),
                count(Column.RECEIVERS),
                millis(Column.LAG),
                positions[Column.DELAY.ordinal()] < 0 ? 0 : millis(Column.DELAY));
        return new Row(
                place, oneOf(Column.MSG, Operation.ALL), flag(Column.FROM), millis(Column.START), features, outcome);
    }

    private String text(Column column) {
        return fields.get(positions[column.ordinal()]).strip();
    }

    private int count(Column column) {
        return (int) whole(column, Integer.MAX_VALUE);
    }

    private long whole(Column column, long most) {
        try {
            long value = Long.parseLong(text(column));
            if (value >= 0 && value <= most) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw bad(column, "a whole number, in digits alone");
        }
        throw bad(column, "a number from 0 to " + most);
    }

    private double millis(Column column) {
        try {
            double value = new BigDecimal(text(column).replace(separator == ',' ? '.' : ',', '.')).doubleValue();
            if (value >= 0 && Double.isFinite(value)) {
                return value;
            }
        } catch (NumberFormatException e) {
            throw bad(column, "a number of ms, without a unit or thousands separators");
        }
        throw bad(column, "a number of ms, not below 0");
    }

    private boolean flag(Column column) {
        return oneOf(column, List.of(true, false));
    }

    private <T> T oneOf(Column column, List<T> choices) {
        String text = text(column);
        for (T choice : choices) {
            if (choice.toString().equalsIgnoreCase(text)) {
                return choice;
            }
        }
        throw bad(column, "one of " + choices);
    }

    private InputException bad(Column column, String expected) {
        return new InputException(file + ", line " + line + ": " + column.header + " is '" + text(column)
                + "', and must be " + expected + ". Correct or remove that line.");
    }
}
