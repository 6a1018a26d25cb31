package org.brokercast.app.report;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.results.CampaignReport;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.cep.CepReport;
import org.brokercast.app.cep.ShedReport;
import org.brokercast.app.compare.LoadsReport;
import org.brokercast.app.compare.RecordingsReport;
import org.brokercast.app.console.Console;
import org.brokercast.app.load.LoadDocument;
import org.brokercast.app.render.Notice;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.ReportFiles;
import org.brokercast.app.render.StoredReport;
import org.brokercast.app.size.SizeDocument;
import org.brokercast.app.thesis.Reproduction;
import org.brokercast.app.thesis.ThesisReport;
import org.brokercast.app.view.ValidationView;
import org.brokercast.cep.experiment.Analysis;
import org.brokercast.cep.experiment.Burst;
import org.brokercast.cep.experiment.Experiment;
import org.brokercast.cep.predict.Form;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.files.Recording;

/** Which command wrote a folder. The first kind whose file is there counts, since many folders hold a recording too. */
public enum FolderKind {
    CEP(Experiment::isIn),
    SHEDDING(holding(Burst.Result.FILE)),
    THESIS(path -> ResultFolder.holdsCampaign(path)
            && ResultFolder.open(path).campaign().thesis() != null),
    /** Also the merged report of some shards, or its {@code results.json} by itself. */
    CAMPAIGN(path ->
            ResultFolder.holdsCampaign(path) || Files.isRegularFile(path) || Files.exists(path.resolve(Results.FILE))),
    LOAD(LoadDocument::isIn),
    SIZE(holding(SizeDocument.FILE)),
    VALIDATION(holding(ValidationView.FILE)),
    /** Of {@code check}, {@code verify}, {@code capacity}, {@code record --require} or {@code compare --live}. */
    REPORTED(holding(StoredReport.FILE)),
    RECORDING(RecordingsReport::holdsRecording),
    /** Of a {@code check} that stored its verdicts as JUnit XML alone. */
    VERDICTS(holding(ReportFiles.JUNIT));

    @SuppressWarnings("ImmutableEnumChecker") // Each is a lambda without state.
    private final Predicate<Path> test;

    FolderKind(Predicate<Path> test) {
        this.test = test;
    }

    private static Predicate<Path> holding(String file) {
        return path -> Files.exists(path.resolve(file));
    }

    static Optional<FolderKind> find(Path path) {
        return Stream.of(values()).filter(kind -> kind.test.test(path)).findFirst();
    }

    public static FolderKind of(Path path) {
        return find(path)
                .orElseThrow(
                        () -> new InputException(path + (Files.exists(path) ? " holds no results" : " does not exist")
                                + ". Name the folder that a command's --out named."));
    }

    /**
     * Makes the report of a folder of this kind.
     *
     * @param into where a {@code results.json} or a model goes that is worked out on the way
     */
    public Report report(Path path, Path into, Console console) {
        Report report =
                switch (this) {
                    case CEP ->
                        new CepReport(Analysis.stored(Experiment.open(path), into, Form.networks(), console))
                                .saved(into);
                    case SHEDDING -> ShedReport.of(Burst.Result.read(path), path);
                    case THESIS -> thesis(List.of(path), into);
                    case CAMPAIGN -> CampaignReport.saved(Results.read(path), into);
                    case LOAD -> LoadDocument.read(path).report();
                    case SIZE -> SizeDocument.read(path).report();
                    case VALIDATION -> ValidationView.read(path);
                    case REPORTED -> StoredReport.read(path);
                    case RECORDING ->
                        RecordingsReport.of(List.of(path)).report().noting(withoutVerdict(path));
                    case VERDICTS -> StoredVerdicts.read(path);
                };
        return report.answer().next().isEmpty() ? report.then(PlainAnswer.opening(into)) : report;
    }

    /** One report of several folders: the shards of a campaign together, perhaps with other commands' findings, or loads or recordings side by side. */
    static Report report(List<Path> paths, Path into) {
        if (JoinedFolders.suit(paths)) {
            return JoinedFolders.report(paths, into);
        }
        if (paths.stream().anyMatch(LoadDocument::isIn)) {
            return LoadsReport.of(paths).report().then(PlainAnswer.opening(into));
        }
        if (paths.stream().anyMatch(RecordingsReport::isRecording)) {
            return RecordingsReport.of(paths).report().then(PlainAnswer.opening(into));
        }
        InputException.require(
                List.of(THESIS, CAMPAIGN).contains(of(paths.get(0))),
                "Only loads, recordings, and a campaign with its shards or other folders make one report together. Report on "
                        + paths.get(0) + " alone.");
        return of(paths.get(0)) == THESIS
                ? thesis(paths, into)
                : CampaignReport.saved(
                        Results.of(paths.stream().map(ResultFolder::open).toList()), into);
    }

    /** An older {@code verify} stored its recording alone, which must not be taken for a pass. */
    private static List<Notice> withoutVerdict(Path path) {
        return Recording.open(path).setup().plan().equals("verify")
                ? List.of(new Notice(
                        path + " holds the recording of a test, but not its verdict. Run 'verify' again for that.",
                        true))
                : List.of();
    }

    private static Report thesis(List<Path> paths, Path into) {
        Reproduction results =
                Reproduction.of(paths.stream().map(ResultFolder::open).toList());
        return new ThesisReport(results).saved(results.campaign().cells(), into);
    }
}
