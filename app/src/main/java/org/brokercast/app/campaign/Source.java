package org.brokercast.app.campaign;

import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.workload.Think;
import org.jspecify.annotations.Nullable;

/**
 * Where a campaign came from, and what the command line adds to it.
 *
 * @param file absent for the quick start and for a built-in campaign
 * @param keys values for some keys of every broker's entry
 * @param environment where usernames and passwords are looked up
 */
public record Source(
        @Nullable Path file, @Nullable Think think, Map<String, Object> keys, Map<String, String> environment) {
    /** Where relative paths start. */
    Path folder() {
        return file == null ? Path.of("") : file.resolveSibling("");
    }

    /** Runs a check, and names the file and the line of the key at a JSON pointer where it fails. */
    <T> T at(String pointer, Supplier<T> check) {
        try {
            return check.get();
        } catch (InputException e) {
            throw file == null ? e : new InputException(Documents.place(file, pointer) + ": " + e.getMessage(), e);
        }
    }
}
