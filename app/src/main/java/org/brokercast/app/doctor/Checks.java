package org.brokercast.app.doctor;

import java.time.Duration;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.regex.Pattern;
import org.brokercast.app.doctor.Diagnosis.Item;
import org.brokercast.app.doctor.Diagnosis.Status;
import org.brokercast.engine.broker.catalog.Supplies;
import org.brokercast.engine.broker.process.EvenTrial;
import org.brokercast.engine.cap.Canary;
import org.brokercast.engine.cap.Enclosure;
import org.brokercast.engine.cap.KeptReferences;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.model.Budget;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.CapKind;
import org.brokercast.model.recording.Setup;

/** Looks at this machine. Nothing is fetched or changed for good, and no broker is started. */
final class Checks {
    static final String CAPS = "caps";
    static final String EVEN = "even cap";
    static final String ENGINE = "engine";

    private static final Cap TRIAL = new Cap(5);
    private static final Duration EVEN_TRIAL = Duration.ofMillis(400);
    private static final double EVEN_LEEWAY = 0.2;
    private static final long TRIAL_BYTES = 256L << 20;
    private static final Duration ENGINE_PATIENCE = Duration.ofSeconds(30);

    /** The most that the default plan tries, and as many sockets again for a broker that inherits the limit. */
    private static final int ENOUGH_CLIENTS = 10_000;

    private static final Duration WINDOW = Duration.ofMillis(600);
    private static final int LEAST_WINDOWS = 3;
    private static final int MOST_WINDOWS = 8;

    /** A machine counts as steady while its slowest window is within this factor of its quickest. */
    private static final double STEADY = 1.25;

    private Checks() {}

    /** The machine's speed is watched last, with nothing else under way, for the time that is left. */
    static Diagnosis run(Budget time) {
        CompletableFuture<List<Item>> engine = CompletableFuture.supplyAsync(Checks::engine)
                .completeOnTimeout(
                        List.of(new Item(
                                ENGINE,
                                Status.LIMITED,
                                "The Docker engine is slow or stuck: it gave no answer within "
                                        + Units.clock(ENGINE_PATIENCE) + ". Try 'docker info'.")),
                        ENGINE_PATIENCE.toMillis(),
                        TimeUnit.MILLISECONDS);
        List<Item> items = new ArrayList<>(List.of(caps(), memory()));
        items.add(new Item("embedded", Status.OK, "HiveMQ comes with Brokercast."));
        Supplies.programs().forEach(name -> items.add(program(name)));
        items.addAll(engine.join());
        items.add(1, even());
        items.add(room("files", ClientLimit.ofFiles()));
        ClientLimit.ofPorts().ifPresent(ports -> items.add(room("ports", ports)));
        DoubleSummaryStatistics micros = watchCanary(time);
        items.add(steadiness(micros));
        return new Diagnosis(items, reference(micros).orElse(null));
    }

    private static Item caps() {
        try (Enclosure enclosure = Enclosure.create(null).orElseThrow(() -> new MachineException(Enclosure.remedy()))) {
            enclosure.limit(TRIAL);
            return new Item(CAPS, Status.OK, "--cpu works for a program (" + enclosure.method() + ").");
        } catch (MachineException e) {
            return new Item(CAPS, Status.MISSING, String.valueOf(e.getMessage()));
        }
    }

    private static Item even() {
        try {
            double percent = EvenTrial.percentOfSpinner(TRIAL.as(CapKind.EVEN), EVEN_TRIAL);
            if (Double.isNaN(percent)) {
                return new Item(EVEN, Status.OK, "--cap even works for a program.");
            }
            String got = Units.format(
                    "A busy program got %.1f %% of a core, where %.0f %% was asked.", percent, TRIAL.percent());
            return Math.abs(percent / TRIAL.percent() - 1) <= EVEN_LEEWAY
                    ? new Item(EVEN, Status.OK, "--cap even works for a program. " + got, percent)
                    : new Item(EVEN, Status.LIMITED, got + " Close other programs, and try again.", percent);
        } catch (MachineException e) {
            return new Item(EVEN, Status.MISSING, String.valueOf(e.getMessage()));
        }
    }

    private static Item memory() {
        Optional<Enclosure> enclosure = Enclosure.create(TRIAL_BYTES);
        enclosure.ifPresent(Enclosure::close);
        return enclosure.isPresent()
                ? new Item("memory", Status.OK, "--memory works for a program.")
                : new Item(
                        "memory",
                        Status.MISSING,
                        "--memory needs a control group with the memory controller, or a container.");
    }

    private static Item program(String name) {
        try {
            return new Item(name, Status.OK, withoutHome(Supplies.find(name).toString()));
        } catch (MachineException e) {
            return new Item(name, Status.MISSING, withoutHome(String.valueOf(e.getMessage())));
        }
    }

    private static String withoutHome(String text) {
        return text.replaceFirst("^" + Pattern.quote(System.getProperty("user.home") + "/"), "~/");
    }

    private static List<Item> engine() {
        Supplies.Engine engine;
        try {
            engine = Supplies.engine();
        } catch (RuntimeException e) {
            return List.of(new Item(ENGINE, Status.MISSING, String.valueOf(e.getMessage())));
        }
        String what = engine.product()
                + (engine.rootless() ? ", rootless" : "")
                + (engine.hostNetwork()
                        ? ", on this machine's network."
                        : ", through a mapped port, which adds latency.");
        List<Item> items = new ArrayList<>(List.of(
                engine.capRemedy() == null
                        ? new Item(ENGINE, Status.OK, what + " It can apply caps.")
                        : new Item(ENGINE, Status.LIMITED, what + " It cannot apply caps. " + engine.capRemedy())));
        engine.images()
                .forEach((name, here) -> items.add(
                        here
                                ? new Item(name, Status.OK, "Its image is here.")
                                : new Item(name, Status.LIMITED, "Its image is pulled at the first use.")));
        return items;
    }

    static Item room(String name, ClientLimit room) {
        boolean enough = room.clients() >= ENOUGH_CLIENTS;
        return new Item(
                name,
                enough ? Status.OK : Status.LIMITED,
                Units.format("There is room for %,d clients.", room.clients())
                        + (enough ? "" : " More need more " + room.limit() + "."),
                (double) room.clients());
    }

    private static DoubleSummaryStatistics watchCanary(Budget time) {
        DoubleSummaryStatistics micros = new DoubleSummaryStatistics();
        Canary.start().ifPresent(canary -> {
            try (canary) {
                // The first window still holds our own start.
                LockSupport.parkNanos(WINDOW.toNanos());
                while (micros.getCount() < LEAST_WINDOWS || (micros.getCount() < MOST_WINDOWS && !time.over())) {
                    LockSupport.parkNanos(WINDOW.toNanos());
                    micros.accept(canary.micros(WINDOW));
                }
            }
        });
        return micros;
    }

    /** What earlier runs kept rests on more than a few seconds, and is what this machine's own models count at. */
    private static Optional<Double> reference(DoubleSummaryStatistics micros) {
        return KeptReferences.of(System.getenv())
                .flatMap(file -> file.kept(Setup.Machine.here()))
                .or(() -> Optional.of(Math.rint(10 * micros.getAverage()) / 10).filter(mean -> mean > 0));
    }

    static Item steadiness(DoubleSummaryStatistics micros) {
        if (micros.getCount() == 0) {
            return new Item(
                    "steadiness",
                    Status.MISSING,
                    "The machine's speed cannot be measured here, so a cap is a fixed quota.");
        }
        double factor = Math.rint(100 * micros.getMax() / micros.getMin()) / 100;
        String found = Units.format(
                "Within %s, the same work took up to %.0f %% longer than at best.",
                Units.clock(WINDOW.multipliedBy(micros.getCount())), 100 * (factor - 1));
        return factor <= STEADY
                ? new Item("steadiness", Status.OK, found, factor)
                : new Item(
                        "steadiness",
                        Status.LIMITED,
                        found
                                + " A cap makes up for most of that. For uncapped runs, close other programs or use a quieter machine.",
                        factor);
    }
}
