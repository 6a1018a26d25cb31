package org.brokercast.model.capture;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import org.brokercast.model.document.Documents;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Rhythm;

/** Made-up traffic, whose truth a test knows. */
final class Traffic {
    final SplittableRandom random = new SplittableRandom(1);
    ToIntFunction<SplittableRandom> bytes = draw -> 100;
    int qos = 1;
    boolean retain;

    private final double seconds;
    private final List<Sighting> messages = new ArrayList<>();

    Traffic(double seconds) {
        this.seconds = seconds;
    }

    Traffic at(double time, String topic) {
        Sighting message = new Sighting();
        message.topic.append(topic);
        message.seconds = time;
        message.bytes = bytes.applyAsInt(random);
        message.qos = qos;
        message.retain = retain;
        messages.add(message);
        return this;
    }

    Traffic every(double period, int devices, IntFunction<String> topic) {
        return every(period, Rhythm.EVEN, devices, 0, topic);
    }

    /** The devices start one by one over {@code rampSeconds}. */
    Traffic every(double period, Rhythm rhythm, int devices, double rampSeconds, IntFunction<String> topic) {
        for (int device = 0; device < devices; device++) {
            double time = rampSeconds * device / devices
                    + period
                            * (rhythm == Rhythm.CLOCK
                                    ? 0.3
                                    : rhythm == Rhythm.EVEN ? random.nextDouble() : random.nextExponential());
            while (time < seconds) {
                at(time + random.nextDouble(0.002), topic.apply(device));
                time += period * (rhythm == Rhythm.RANDOM ? random.nextExponential() : 1);
            }
        }
        return this;
    }

    /** The retained messages that open a capture. */
    Traffic stored(int devices, IntFunction<String> topic) {
        retain = true;
        for (int device = 0; device < devices; device++) {
            at(device * 1e-6, topic.apply(device));
        }
        retain = false;
        return this;
    }

    Traffic inWholeSeconds() {
        messages.forEach(message -> message.seconds = Math.floor(message.seconds));
        return this;
    }

    LearnedFleet learn(Path folder) {
        return learn(new Capture(), folder);
    }

    /** It fails unless the profile is valid. */
    LearnedFleet learn(Capture capture, Path folder) {
        messages.stream()
                .sorted(Comparator.comparingDouble(message -> message.seconds))
                .forEach(capture::add);
        LearnedFleet fleet = capture.learn();
        Documents.writeText(folder.resolve("profile.yaml"), fleet.yaml());
        Profile.read(folder.resolve("profile.yaml")).scalable();
        return fleet;
    }
}
