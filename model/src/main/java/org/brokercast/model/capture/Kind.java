package org.brokercast.model.capture;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/** Devices that share their shapes. */
final class Kind {
    final IdSet devices = new IdSet();
    final List<Shape> shapes = new ArrayList<>();

    /** The kinds among the shapes that name a device, the busiest first. */
    static List<Kind> of(List<Shape> shapes) {
        List<Kind> kinds = new ArrayList<>();
        List<Shape> largestFirst = shapes.stream()
                .filter(shape -> shape.deviceLevel >= 0)
                .sorted(Comparator.comparing(Shape::command).thenComparing(shape -> -shape.devices.size()))
                .toList();
        for (Shape shape : largestFirst) {
            Kind kind =
                    kinds.stream().filter(known -> known.has(shape)).findFirst().orElseGet(Kind::new);
            if (kind.shapes.isEmpty()) {
                kinds.add(kind);
            }
            kind.shapes.add(shape);
            kind.devices.addAll(shape.devices);
        }
        kinds.sort(Comparator.comparingLong(
                kind -> -kind.shapes.stream().mapToLong(Shape::messages).sum()));
        return kinds;
    }

    /** Meter 7 and pump 7 are two devices, unless there are as many meters as pumps. */
    private boolean has(Shape shape) {
        Shape first = shapes.get(0);
        double shared = shape.devices.shareIn(devices);
        boolean sameBranch =
                first.levels.subList(0, first.deviceLevel).equals(shape.levels.subList(0, shape.deviceLevel));
        if (shape.command()) {
            return (shared >= 0.3 || devices.shareIn(shape.devices) >= 0.3)
                    && (sameBranch || !numbered(shape) || shared == 1);
        }
        return shared >= 0.3
                && (sameBranch || !numbered(shape) || shape.devices.size() >= 0.9 * (double) devices.size());
    }

    private static boolean numbered(Shape shape) {
        return shape.levels.get(shape.deviceLevel).role() == Level.Role.NUMBER;
    }

    /** The word above its ids, where all its shapes have the same. */
    String name() {
        List<String> above = shapes.stream()
                .filter(shape -> !shape.command())
                .map(shape -> shape.words(Math.max(0, shape.deviceLevel - 1), shape.deviceLevel))
                .map(words -> String.join("", words))
                .distinct()
                .toList();
        return above.size() == 1 && !above.get(0).isEmpty() ? above.get(0) : "devices";
    }
}
