package org.brokercast.app.thesis;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.results.Numbers;
import org.brokercast.app.render.Table;
import org.brokercast.model.InputException;

/**
 * The content of a thesis campaign's {@code results.json}.
 *
 * @param failed the cells that could not be recorded
 * @param missing the cells that have not run, or lack some of their models
 */
public record Reproduction(
        String format,
        int version,
        Campaign campaign,
        List<Study> datasets,
        List<CellResult> failed,
        List<Cell> missing) {
    private static final String FORMAT = "brokercast-thesis";
    private static final int VERSION = 1;

    /** The cells of one campaign from its folder, or from those of its shards. */
    public static Reproduction of(List<ResultFolder> folders) {
        Campaign campaign = ResultFolder.commonCampaign(folders);
        List<Study> studies = campaign.cells().stream()
                .flatMap(cell -> folders.stream()
                        .flatMap(folder -> Study.read(folder, cell).stream())
                        .limit(1))
                .toList();
        for (String broker : campaign.names()) {
            // A single folder still opens, and its report warns.
            if (folders.size() > 1 && isMixed(studies, broker)) {
                throw new InputException(
                        "The program, image or configuration of " + broker
                                + " differs between the shards, so their datasets cannot be mixed. Report on each folder alone.");
            }
        }
        List<CellResult> failed = folders.stream()
                .flatMap(folder -> folder.results().stream())
                .filter(result ->
                        studies.stream().noneMatch(study -> study.cell().equals(result.cell())))
                .toList();
        Set<Cell> settled = Stream.concat(
                        failed.stream().map(CellResult::cell),
                        studies.stream()
                                .filter(study -> study.unfitted().isEmpty())
                                .map(Study::cell))
                .collect(Collectors.toSet());
        return new Reproduction(
                FORMAT,
                VERSION,
                campaign,
                studies,
                failed,
                campaign.cells().stream()
                        .filter(cell -> !settled.contains(cell))
                        .toList());
    }

    /** Whether the datasets under one broker's name come from different programs, images or configurations. */
    static boolean isMixed(List<Study> studies, String broker) {
        return studies.stream()
                        .filter(study -> study.cell().broker().equals(broker))
                        .map(Study::fingerprint)
                        .distinct()
                        .count()
                > 1;
    }

    /** Every model's scores as plain numbers, for a spreadsheet. */
    public Table scores() {
        Table table = new Table(
                "Broker", "Cap", "Repeat", "Model", "AsThesis", "R2", "Mse", "StoppedEarly", "PredictionMicros");
        for (Study study : datasets) {
            Cell cell = study.cell();
            ModelVariant.all(cell.cap())
                    .forEach(experiment -> study.fit(experiment)
                            .ifPresent(fit -> table.add(Numbers.row(
                                    cell.broker(),
                                    cell.cap(),
                                    cell.repeat(),
                                    experiment.model(),
                                    experiment.asThesis(),
                                    fit.accuracy().r2(),
                                    fit.accuracy().mse(),
                                    fit.stoppedEarly(),
                                    fit.micros()))));
        }
        return table;
    }

    public List<Cell> recorded() {
        return datasets.stream().map(Study::cell).toList();
    }

    /** What a dataset is called in tables and sentences. */
    String name(Study study) {
        return campaign.repeats() > 1
                ? study.cell().phrase()
                : study.cell().broker() + " " + study.cell().cap().phrase();
    }

    Optional<PublishedResults> published(Study study) {
        return PublishedResults.of(campaign, study.cell());
    }
}
