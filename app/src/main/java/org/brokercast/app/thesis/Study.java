package org.brokercast.app.thesis;

import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.files.Description;
import org.brokercast.model.recording.files.Recording;

/** The content of {@code dataset.json}: one cell's finished recording, and the models that have been fitted to it so far. */
record Study(
        String format,
        int version,
        Cell cell,
        String fingerprint,
        Setup setup,
        Description description,
        ChartData figures,
        List<Fit> fits,
        List<String> warnings) {
    private static final String FILE = "dataset.json";
    private static final String FORMAT = "brokercast-dataset";
    private static final int VERSION = 1;

    Study {
        Stream.of(cell, fingerprint, setup, description, figures).forEach(Objects::requireNonNull);
        fits = List.copyOf(fits);
        warnings = List.copyOf(warnings);
    }

    static Study of(Cell cell, String fingerprint, Recording recording, List<String> warnings) {
        return new Study(
                FORMAT,
                VERSION,
                cell,
                fingerprint,
                recording.setup(),
                Description.of(recording),
                ChartData.of(recording),
                List.of(),
                warnings);
    }

    static Optional<Study> read(ResultFolder folder, Cell cell) {
        return Optional.of(folder.folderOf(cell).resolve(FILE))
                .filter(Files::exists)
                .map(file -> Documents.readVersioned(file, FORMAT, VERSION, Study.class));
    }

    void save(ResultFolder folder) {
        Documents.write(folder.folderOf(cell).resolve(FILE), this);
    }

    Study with(Fit fit) {
        return new Study(
                format,
                version,
                cell,
                fingerprint,
                setup,
                description,
                figures,
                Stream.concat(fits.stream(), Stream.of(fit)).toList(),
                warnings);
    }

    Optional<Fit> fit(ModelVariant experiment) {
        return fits.stream().filter(fit -> fit.experiment().equals(experiment)).findFirst();
    }

    List<ModelVariant> unfitted() {
        return ModelVariant.all(cell.cap()).stream()
                .filter(experiment -> fit(experiment).isEmpty())
                .toList();
    }
}
