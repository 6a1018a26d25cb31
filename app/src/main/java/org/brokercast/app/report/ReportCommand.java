package org.brokercast.app.report;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "report",
        description =
                "Writes report.html from the results in a folder, and prints their answer. Several loads or recordings are shown side by side. Exits by the requirements, as the command did that wrote the folder.",
        footer = {
            "  brokercast report results",
            "  brokercast report rec-old rec-new --out both",
            "  brokercast report shard-1 shard-2 --out merged",
            "  brokercast report rivals loaded sized checked --out decision"
        })
public final class ReportCommand extends Subcommand {
    @Parameters(
            arity = "1..*",
            paramLabel = "DIR",
            description =
                    "The folder of any command, those of a campaign's shards, or some that 'load' or 'record' wrote. Those of 'load', 'size' and 'check' join a campaign's page.")
    List<Path> folders;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "A new or empty folder for the files (default: the first DIR).")
    @Nullable
    Path out;

    @Option(names = "--json", description = "Print one JSON document.")
    boolean json;

    @Override
    public Integer call() {
        Path first = folders.get(0);
        FolderKind kind = FolderKind.of(first);
        Path folder = out != null
                ? console.destinations.folder(out)
                : Files.isDirectory(first) ? first : first.resolveSibling("");
        if (folders.size() > 1) {
            InputException.require(
                    out != null
                            || (kind == FolderKind.CAMPAIGN && !JoinedFolders.suit(folders))
                            || kind == FolderKind.THESIS
                            || kind == FolderKind.RECORDING,
                    "A report of several folders would replace that of " + first
                            + ". Give it a folder of its own with --out.");
            return console.deliver(FolderKind.report(folders, folder), json, folder);
        }
        // The page that such a folder came with shows more than its verdicts alone can.
        boolean kept = kind == FolderKind.VERDICTS && Files.exists(folder.resolve(ReportFiles.PAGE));
        return console.deliver(kind.report(first, folder, console), json, kept ? null : folder);
    }
}
