package org.brokercast.app.worker;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.apache.commons.compress.archivers.examples.Expander;
import org.apache.commons.compress.archivers.zip.ZipArchiveInputStream;

/** Files in one archive, for the way to a worker or back. */
public final class Zip {
    private Zip() {}

    /** Takes each file by its name in the archive. */
    public static void write(Map<String, Path> files, OutputStream to) throws IOException {
        try (ZipOutputStream zip = new ZipOutputStream(to)) {
            for (Map.Entry<String, Path> file : files.entrySet()) {
                zip.putNextEntry(new ZipEntry(file.getKey()));
                Files.copy(file.getValue(), zip);
            }
        }
    }

    /** Refuses a name that leads out of the folder. */
    public static void extract(InputStream from, Path folder) throws IOException {
        try (ZipArchiveInputStream zip = new ZipArchiveInputStream(from)) {
            new Expander().expand(zip, folder);
        }
    }
}
