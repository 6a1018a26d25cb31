package org.brokercast.smc.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.brokercast.model.Budget;
import org.brokercast.model.Progress;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.cost.StoredModel;
import org.brokercast.model.learning.Coefficient;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.learning.Split;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.recording.files.RecordingWriter;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.model.workload.Weights;
import org.brokercast.smc.stats.Precision;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Scores a recording whose every latency is known. */
class ValidationTest {
    private static final StoredModel MODEL = StoredModel.read(Path.of("src/test/resources/queue-v1.json"));
    private static final Profile ONE_STEP =
            new Profile(new Think(0, 500), Weights.DEFAULT, 100, new Payload(12, 64), 1, 1);
    private static final int SESSIONS = 100;
    private static final double SLOW_MS = 75;

    @TempDir
    Path folder;

    private RecordingWriter writer;
    private int cases;

    @BeforeEach
    void record() {
        writer = new RecordingWriter(folder, MODEL.origin().setup());
        add(Role.TRAIN, 2, 0);
        add(Role.TEST, 2, 20);
        add(Role.CAPACITY, 100, 0);
        add(Role.SELECT, 2, 0);
        add(Role.CAPACITY, 144, 50);
        add(Role.TEST, 2, 40);
        add(Role.CAPACITY, 121, 50);
        add(Role.CAPACITY, 100, 5);
        writer.close();
    }

    @Test
    void errorsAreAgainstTheMeanOfBothRunsAndTheFloorIsBetweenThem() {
        Validation validation = Validation.of(
                Recording.open(folder),
                List.of(ModelKind.QUEUE),
                (kind, time) -> MODEL,
                new Precision(0.2, 0.05),
                1,
                Budget.unlimited(),
                Progress.SILENT);

        // Two clients never stall this broker, so the forecast is about 1, and wrong at the three thresholds below 75
        // ms.
        assertThat(validation.points()).extracting(Validation.Point::measured).containsExactly(0.7, 0.7, 0.7, 1.0, 1.0);
        assertThat(validation.scores().get(0).errorInformative()).isCloseTo(0.3, within(0.01));
        assertThat(validation.scores().get(0).error()).isCloseTo(0.18, within(0.01));
        // Twice as many would not stall it either.
        assertThat(validation.scores().get(0).loadError()).isEqualTo(1);
        assertThat(validation.floor().errorInformative()).isCloseTo(0.2, within(1e-9));
        assertThat(validation.floor().error()).isCloseTo(0.12, within(1e-9));
        assertThat(validation.capacity()).isCloseTo(Math.sqrt(120 * 110), within(1e-6));
    }

    @Test
    void noModelLearnsFromATestCase() {
        Split split = Split.of(Recording.open(folder), Learning.DEFAULT, 1, Progress.SILENT);
        StoredModel model = new Training(Recording.open(folder), Learning.DEFAULT, 1, Progress.SILENT)
                .fit(ModelKind.LINEAR, Budget.of(Duration.ofMinutes(1)))
                .model();

        assertThat(split.training().size()).isEqualTo(SESSIONS);
        assertThat(split.heldOutCases()).containsExactly(3);
        assertThat(model.origin().cases()).extracting(Case::role).containsExactly(Role.TRAIN, Role.SELECT);
        assertThat(model.parameters().at("/regression/interceptsMs/0").asDouble())
                .isCloseTo(1, within(1e-6));
    }

    @Test
    void aUselessFitAndOperationsThatNeverRanAreSaidSo() {
        Path other = folder.resolve("other");
        writer = new RecordingWriter(other, MODEL.origin().setup());
        cases = 0;
        add(Role.TRAIN, 2, 10);
        add(Role.SELECT, 2, 50);
        writer.close();
        List<String> warnings = new ArrayList<>();
        Progress listener = new Progress() {
            @Override
            public void warn(String message) {
                warnings.add(message);
            }
        };

        Training.Candidate chosen = new Training(Recording.open(other), Learning.DEFAULT, 1, listener)
                .choose(ModelKind.LINEAR, Budget.of(Duration.ofMinutes(1)))
                .chosen();

        // It predicts 8.4 ms where the mean is 38 ms and the deviation 37 ms, so R² is -(29.6 / 37)².
        assertThat(warnings)
                .anyMatch(warning -> warning.contains("no better than their mean does (R² -0.64)"))
                .anyMatch(warning -> warning.contains("has no subscribe or publish or unsubscribe or disconnect"));
        assertThat(chosen.coefficients()).extracting(Coefficient::term).containsExactly("connect");
    }

    @Test
    void aKindThatTheBudgetDoesNotReachIsNotScored() {
        Validation validation = Validation.of(
                Recording.open(folder),
                List.of(ModelKind.QUEUE),
                (kind, time) -> MODEL,
                Precision.DEFAULT,
                1,
                Budget.of(Duration.ZERO),
                Progress.SILENT);

        assertThat(validation.scores()).isEmpty();
        assertThat(validation.floor().error()).isCloseTo(0.12, within(1e-9));
    }

    private void add(Role role, int clients, int slowSessions) {
        writer.put(new Case(cases, role, clients, ONE_STEP, 1000, new Case.Result(0, 0, null, null, null, null)));
        for (int i = 0; i < SESSIONS; i++) {
            double ms = i < slowSessions ? SLOW_MS : 1;
            writer.add(new Row(
                    new Row.Place(cases, 0, i, 0, Phase.MEASURE, i, i),
                    Operation.CONNECT,
                    false,
                    i,
                    new Features(),
                    new Row.Outcome(ms, Row.Ending.SUCCEEDED, "", 0, 0, 0, 0, false, 0, ms)));
        }
        cases++;
    }
}
