package org.brokercast.bench.record;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.Role;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Questions;
import org.brokercast.smc.train.Validation;
import org.jspecify.annotations.Nullable;

/**
 * Records cases for training, for selection, for the final test and for the real capacity, interleaved in time so that
 * the machine's drift favours none of them. Every test case runs twice, half a recording apart.
 */
record ValidationPlan(@Override Duration budget) implements Plan {
    private static final double SEARCH_SHARE = 0.1;

    /** A test runs twice, and brings one case for training and one for the capacity. */
    private static final int CASES_PER_TEST = 4;

    // How long each kind of case takes, relative to the others. Training stays under half of the whole.
    private static final double TEST_LENGTH = 1.3;
    private static final double TRAINING_LENGTH = 1.3;
    private static final double CAPACITY_LENGTH = 1;

    private record Point(int clients, Profile profile) {}

    /** Keeps the capacity's cases on both sides of it for the whole recording, in smaller steps after each turn. It answers nothing itself. */
    private static final class Staircase {
        private static final double[] STEPS = {1.2, 1.1, 1.06};
        private double clients;
        private int turns;
        private @Nullable Boolean lastTooMany;

        Staircase(double clients) {
            this.clients = clients;
        }

        void step(boolean tooMany) {
            turns += lastTooMany != null && lastTooMany != tooMany ? 1 : 0;
            lastTooMany = tooMany;
            double step = STEPS[Math.min(turns, STEPS.length - 1)];
            clients = tooMany
                    ? Math.max(1, Math.min(clients - 1, clients / step))
                    : Math.max(clients + 1, clients * step);
        }
    }

    @Override
    public String name() {
        return "validate";
    }

    @Override
    public void run(Recorder recorder) {
        Profile base = recorder.levelProfile();
        int knee = KneeSearch.find(recorder, Units.ofMs(SEARCH_SHARE * Units.toMs(budget)));
        List<Point> tests = affordable(tests(knee, base), base, recorder);
        Variations variations = new Variations(recorder, knee);
        Staircase capacity = new Staircase(1.1 * knee);
        int rounds = 2 * tests.size();
        double lengthsLeft = rounds * TEST_LENGTH + tests.size() * (TRAINING_LENGTH + CAPACITY_LENGTH);
        for (int round = 0; round < rounds; round++) {
            double unitMs = Units.toMs(recorder.budget().left()) / lengthsLeft;
            if (round % 2 == 1) {
                variations.recordNext(TRAINING_LENGTH * unitMs);
                lengthsLeft -= TRAINING_LENGTH;
            }
            Point test = tests.get(round % tests.size());
            recorder.run(
                    Role.TEST, test.clients(), test.profile(), Loads.measureMs(test.profile(), TEST_LENGTH * unitMs));
            lengthsLeft -= TEST_LENGTH;
            if (round % 2 == 0) {
                Observation seen = recorder.run(
                        Role.CAPACITY,
                        Loads.whole(capacity.clients),
                        base,
                        Loads.measureMs(base, CAPACITY_LENGTH * unitMs));
                capacity.step(!Validation.meetsCapacityRequirement(seen));
                lengthsLeft -= CAPACITY_LENGTH;
            }
        }
        recorder.warnIfThin();
    }

    /** A case cannot be shorter than a few sessions, so a short budget gets fewer tests. */
    private static List<Point> affordable(List<Point> tests, Profile base, Recorder recorder) {
        double testMs = CASES_PER_TEST * (Schedule.overheadMs(base) + Loads.measureMs(base, 0));
        int count = (int) Math.max(1, Units.toMs(recorder.budget().left()) / testMs);
        if (count >= tests.size()) {
            return tests;
        }
        recorder.warn("The time allows " + count + " of the " + tests.size() + " test cases, since each takes at least "
                + Units.clock(Units.ofMs(testMs)) + ". Allow more time, or shorten " + Setting.THINK + ".");
        return count > Questions.LOADS.size()
                ? tests.subList(0, count)
                : IntStream.range(0, count)
                        .mapToObj(i -> tests.get((2 * i + 1) * Questions.LOADS.size() / (2 * count)))
                        .toList();
    }

    /** The profile at five loads, and three profiles that no training case has. */
    private static List<Point> tests(int knee, Profile base) {
        List<Point> tests = new ArrayList<>();
        Questions.LOADS.forEach(load -> tests.add(new Point(Loads.whole(load * knee), base)));
        Profile hasty = base.slower(0.6);
        Profile chatty = base.mixed(weights -> weights.times(1, 2, 0.5, 1));
        Profile restless = base.slower(1.25).mixed(weights -> weights.times(1, 0.7, 1, 2));
        tests.add(new Point(Loads.equivalent(1.2 * knee, base, hasty), hasty));
        tests.add(new Point(knee, chatty));
        tests.add(new Point(Loads.equivalent(knee, base, restless), restless));
        return tests;
    }
}
