package org.brokercast.model.capture;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.model.capture.LearnedFleet.Clients;
import org.brokercast.model.capture.LearnedFleet.Job;
import org.brokercast.model.capture.LearnedFleet.Sent;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Rhythm;
import org.brokercast.model.workload.TopicPattern;

/** Deals the streams of a capture out to the groups of a profile, within the limits of its format. */
final class FleetDraft {
    /** It leaves room for the rest, at each QoS. */
    private static final int MOST_STREAMS = 97;

    private static final int MOST_KINDS = Profile.MAX_GROUPS - 2;
    private static final int MOST_DEVICES = Profile.MAX_LOAD_CLIENTS - 1000;
    private static final int MOST_FILTERS_SHOWN = 8;

    /** The messages a second that one sending service is given at most. */
    private static final double SERVICE_RATE = 20_000;

    private final Capture capture;
    private final List<Shape> shapes;
    private final Window window;
    private final boolean flagsKept;
    private final Names groupNames = new Names();
    private final Names streamNames = new Names();
    private final String backend = groupNames.take("backend");
    private final String services = groupNames.take("services");
    private final List<Clients> groups = new ArrayList<>();
    private final List<Sent> ofBackend = new ArrayList<>();
    private final List<Planned> ofServices = new ArrayList<>();

    /** The topics that the back end must receive. */
    private final List<String> upward = new ArrayList<>();

    private int upwardQos;

    private record Planned(SeenStream seen, String name, String topic) {}

    FleetDraft(Capture capture, List<Shape> shapes, Window window) {
        this.capture = capture;
        this.shapes = shapes;
        this.window = window;
        flagsKept = shapes.stream().flatMap(shape -> shape.byQos.stream()).anyMatch(flow -> flow.all.retained > 0);
    }

    LearnedFleet finish() {
        List<SeenStream> all = shapes.stream()
                .flatMap(shape -> SeenStream.of(shape, window, flagsKept).stream())
                .sorted(Comparator.comparing((SeenStream seen) -> !(seen.timing() instanceof Timing.Steady))
                        .thenComparing(seen -> -seen.series().count))
                .toList();
        List<Kind> kinds = Kind.of(shapes).stream().limit(MOST_KINDS).toList();
        Set<Shape> placed = new HashSet<>();
        kinds.forEach(kind -> placed.addAll(kind.shapes));
        List<SeenStream> kept = all.stream()
                .filter(seen -> seen.shape().deviceLevel < 0 || placed.contains(seen.shape()))
                .limit(MOST_STREAMS)
                .toList();
        long devices = kinds.stream().mapToLong(kind -> kind.devices.size()).sum();
        for (Kind kind : kinds) {
            addDevices(
                    kind,
                    kept.stream()
                            .filter(seen -> kind.shapes.contains(seen.shape()))
                            .toList(),
                    Math.min(1, (double) MOST_DEVICES / devices));
        }
        kept.stream().filter(seen -> seen.shape().deviceLevel < 0).forEach(this::addShared);
        List<SeenStream> rest =
                all.stream().filter(seen -> !kept.contains(seen)).toList();
        addRest(rest);
        addServices();
        groups.add(new Clients(backend, Job.BACKEND, 1, upwardQos, backendFilters(), ofBackend));
        return new LearnedFleet(
                capture.messages,
                shapes.stream().mapToLong(shape -> shape.stored.count).sum(),
                window.seconds(),
                groups,
                new Doubts(capture, window, all, kinds).of(flagsKept, rest.size(), devices > MOST_DEVICES));
    }

    private void addDevices(Kind kind, List<SeenStream> streams, double fit) {
        if (streams.isEmpty()) {
            return;
        }
        String group = groupNames.take(kind.name());
        int count = (int) Math.max(1, fit * (double) kind.devices.size());
        List<Sent> own = new ArrayList<>();
        List<String> filters = new ArrayList<>();
        int qos = 0;
        for (SeenStream seen : streams) {
            String name = nameOf(seen, group);
            String topic = topicOf(seen.shape());
            double share = seen.shareOf(kind.devices.size());
            if (!seen.shape().command()) {
                own.add(seen.sent(name, topic, count, share));
                goesUp(topic, seen);
                continue;
            }
            filters.add(topic);
            qos = Math.max(qos, seen.qos());
            if (seen.atOnce()) {
                ofBackend.add(seen.sent(name, topic.replace("{id}", "{each:" + group + "}"), count, share));
            } else {
                ofServices.add(new Planned(seen, name, topic.replace("{id}", "{any:" + group + "}")));
            }
        }
        groups.add(new Clients(
                group, Job.DEVICES, count, qos, filters.stream().distinct().toList(), own));
    }

    private void addShared(SeenStream seen) {
        String topic = topicOf(seen.shape());
        ofServices.add(new Planned(seen, nameOf(seen, services), topic));
        goesUp(topic, seen);
    }

    /** What no longer fits keeps its rate and its mean size, in one stream for each QoS. */
    private void addRest(List<SeenStream> rest) {
        for (int qos = 0; qos <= 2; qos++) {
            Series all = new Series();
            for (SeenStream seen : rest) {
                if (seen.qos() == qos && !(seen.timing() instanceof Timing.OnConnect)) {
                    all.addAll(seen.series());
                }
            }
            if (all.count > 0) {
                Timing timing = new Timing.Steady(all.count / window.seconds(), Rhythm.RANDOM, false, false);
                addShared(new SeenStream(
                        new Shape(List.of(new Level(Level.Role.WORD, "other"))), all, 1, timing, qos, false));
            }
        }
    }

    private void addServices() {
        double fastest = ofServices.stream()
                .mapToDouble(plan -> plan.seen.timing() instanceof Timing.Steady steady ? steady.perSecond() : 0)
                .max()
                .orElse(0);
        int count = (int) Math.max(1, Math.min(999, Math.ceil(fastest / SERVICE_RATE)));
        if (!ofServices.isEmpty()) {
            List<Sent> streams = ofServices.stream()
                    .map(plan -> plan.seen.sent(plan.name, plan.topic, count, 1))
                    .toList();
            groups.add(new Clients(services, Job.SERVICES, count, 0, List.of(), streams));
        }
    }

    private void goesUp(String topic, SeenStream seen) {
        upward.add(topic);
        upwardQos = Math.max(upwardQos, seen.qos());
    }

    private String nameOf(SeenStream seen, String group) {
        Shape shape = seen.shape();
        List<String> below = shape.words(shape.deviceLevel + 1, shape.levels.size());
        List<String> words = below.isEmpty() ? shape.words(0, shape.levels.size()) : below;
        String last = words.isEmpty() ? "messages" : words.get(words.size() - 1);
        return last.equalsIgnoreCase(group)
                ? streamNames.take(last + "-messages")
                : streamNames.take(last, group + "-" + String.join("-", words));
    }

    private static String topicOf(Shape shape) {
        return IntStream.range(0, shape.levels.size())
                .mapToObj(i ->
                        i == shape.deviceLevel ? "{id}" : shape.levels.get(i).text())
                .collect(Collectors.joining("/"));
    }

    /** One filter for each topic. Where those are many or overlap, {@code #} stands for them, and takes commands too. */
    private List<String> backendFilters() {
        List<String> each = upward.stream()
                .map(topic -> topic.replaceAll("\\{id}[^/]*", "+"))
                .distinct()
                .toList();
        List<String> widest = each.stream()
                .filter(filter -> each.stream().noneMatch(other -> !other.equals(filter) && covers(other, filter)))
                .toList();
        boolean commands = groups.stream().anyMatch(group -> !group.filters().isEmpty());
        boolean overlap = upward.stream()
                .anyMatch(topic ->
                        widest.stream().filter(filter -> covers(filter, topic)).count() > 1);
        return overlap || (!commands && widest.size() > MOST_FILTERS_SHOWN) ? List.of("#") : widest;
    }

    private static boolean covers(String filter, String topic) {
        return TopicPattern.matches("run/" + filter, "run/" + topic);
    }
}
