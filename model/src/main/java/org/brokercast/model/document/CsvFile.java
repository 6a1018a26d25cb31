package org.brokercast.model.document;

import de.siegmar.fastcsv.writer.CsvWriter;
import de.siegmar.fastcsv.writer.LineDelimiter;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.OpenOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import org.apache.commons.io.function.IORunnable;
import org.brokercast.model.MachineException;

/** A CSV file that is being written. Whatever goes wrong is a {@link MachineException} that names the file. */
public final class CsvFile implements AutoCloseable {
    private final Path file;
    private final CsvWriter writer;

    /** Makes the file's folder too. Without options, it replaces an earlier file. */
    public CsvFile(Path file, char separator, OpenOption... options) {
        this.file = file;
        try {
            Files.createDirectories(file.resolveSibling(""));
            writer = CsvWriter.builder()
                    .fieldSeparator(separator)
                    .lineDelimiter(LineDelimiter.LF)
                    .build(file, options);
        } catch (IOException e) {
            throw MachineException.unwritable(file, e);
        }
    }

    public void add(List<String> fields) {
        attempt(() -> writer.writeRecord(fields));
    }

    public void flush() {
        attempt(writer::flush);
    }

    @Override
    public void close() {
        attempt(writer::close);
    }

    private void attempt(IORunnable writing) {
        try {
            writing.run();
        } catch (IOException e) {
            throw MachineException.unwritable(file, e);
        } catch (UncheckedIOException e) {
            throw MachineException.unwritable(file, Objects.requireNonNull(e.getCause()));
        }
    }
}
