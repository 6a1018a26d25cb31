package org.brokercast.app.campaign;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.IntStream;
import org.apache.commons.lang3.StringUtils;
import org.brokercast.engine.folder.WorkFolder;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;

/** The folder of a campaign's results: {@code campaign.json}, and a folder for each cell that has begun. */
public record ResultFolder(Path path, Campaign campaign) {
    /** A cell's cost model. */
    public static final String MODEL = "model.json";

    /** The recording of a cell's case that all rivals ran. */
    public static final String RANKED = "ranked";

    private static final String FILE = "campaign.json";
    private static final String FORMAT = "brokercast-campaign";
    private static final int VERSION = 1;
    private static final int MOST_NAME_CHARACTERS = 30;

    record Stored(String format, int version, Campaign campaign) {
        Stored {
            Objects.requireNonNull(campaign);
        }
    }

    public static boolean holdsCampaign(Path path) {
        return Files.exists(path.resolve(FILE));
    }

    public static ResultFolder open(Path path) {
        if (!holdsCampaign(path)) {
            throw new InputException(path + " has no " + FILE + ". Name a folder that 'run' wrote.");
        }
        return new ResultFolder(
                path,
                Documents.readVersioned(path.resolve(FILE), FORMAT, VERSION, Stored.class)
                        .campaign());
    }

    /** Starts a new folder, or reopens one that holds the very same campaign. */
    public static ResultFolder claim(Path path, Campaign campaign) {
        try (WorkFolder work = WorkFolder.lock(path)) {
            work.claim(
                    FILE,
                    new Stored(FORMAT, VERSION, campaign),
                    "the results of a campaign",
                    campaign,
                    holdsCampaign(path) ? open(path).campaign : null);
        }
        return new ResultFolder(path, campaign);
    }

    /** The campaign of some folders, such as its shards. */
    public static Campaign commonCampaign(List<ResultFolder> folders) {
        ResultFolder first = folders.get(0);
        for (ResultFolder folder : folders) {
            List<String> changed = first.campaign.differences(folder.campaign);
            if (!changed.isEmpty()) {
                throw new InputException(first.path + " and " + folder.path + " hold campaigns that differ in "
                        + String.join(", ", changed) + ". Report on each alone, or use 'compare'.");
            }
        }
        return first.campaign;
    }

    /** The quick start's only cell lives in the folder itself. */
    public Path folderOf(Cell cell) {
        return campaign.rank() == null && campaign.thesis() == null
                ? path
                : path.resolve("cells")
                        .resolve(Units.format("%s-cpu-%s-repeat-%d", stem(cell.broker()), cell.cap(), cell.repeat())
                                .replaceAll("-+", "-"));
    }

    /** The folder of the cell that learned the cost model of a cell's broker and cap, or else its own. */
    public Path withModel(Cell cell) {
        return IntStream.rangeClosed(0, campaign.repeats())
                .mapToObj(repeat -> folderOf(repeat == 0 ? cell : new Cell(cell.broker(), cell.cap(), repeat)))
                .filter(folder -> Files.exists(folder.resolve(MODEL)) && Files.exists(folder.resolve(CellResult.FILE)))
                .findFirst()
                .orElse(folderOf(cell));
    }

    /** Where a broker's check against the standard is, if it has had one. */
    public Path checkOf(String broker) {
        return path.resolve("checks").resolve(stem(broker));
    }

    /** A broker's name may be anything, so its number leads. */
    private String stem(String broker) {
        return (campaign.names().indexOf(broker) + 1) + "-"
                + StringUtils.left(broker.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-"), MOST_NAME_CHARACTERS);
    }

    /** The cells that have finished or failed, in the campaign's order. */
    public List<CellResult> results() {
        return campaign.cells().stream()
                .map(cell -> folderOf(cell).resolve(CellResult.FILE))
                .filter(Files::exists)
                .map(CellResult::read)
                .toList();
    }

    public void save(CellResult result) {
        Documents.write(folderOf(result.cell()).resolve(CellResult.FILE), result);
    }

    /** Moves what an earlier try at a cell left into {@code unfinished}, and returns the cell's folder. */
    public Path clear(Cell cell) {
        Path folder = folderOf(cell);
        if (!folder.equals(path) && Files.exists(folder)) {
            Path aside = IntStream.iterate(1, i -> i + 1)
                    .mapToObj(i -> path.resolve("unfinished").resolve(folder.getFileName() + "-try-" + i))
                    .filter(candidate -> !Files.exists(candidate))
                    .findFirst()
                    .orElseThrow();
            try {
                Files.createDirectories(path.resolve("unfinished"));
                Files.move(folder, aside);
            } catch (IOException e) {
                throw MachineException.unwritable(aside, e);
            }
        }
        return folder;
    }
}
