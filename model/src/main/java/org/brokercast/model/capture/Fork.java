package org.brokercast.model.capture;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.lang3.StringUtils;

/**
 * Sorts the values that some topics have at one level into words, which are copied, and ids, which are not. A value is a
 * word only on evidence: it is common in topics, several devices have it below them, or it has several devices below it.
 */
final class Fork {
    /** The class of the ids that have no stem of their own. */
    static final String ANY = "*";

    private static final int MOST_WORDS = 32;
    private static final int MOST_ALIKE = 8;
    private static final int MOST_CHANNELS = 16;
    private static final int LEAST_FLEET = 5;

    /** The values that stay apart, as words or under made-up names. */
    final Map<String, List<Cursor>> words = new TreeMap<>();

    /** The other values, by their stems. */
    final Map<String, Ids> ids = new TreeMap<>();

    private final Map<String, List<Cursor>> open = new HashMap<>();
    private final String before;
    private final long owners;

    /**
     * Values that are merged.
     *
     * @param device whether they name a device or a place of devices, and not a part or a message of one
     * @param unique whether each has only one owner, so that it names a device by itself
     * @param numbers whether they are small numbers, which unlike devices may share
     */
    record Ids(List<Cursor> topics, boolean device, boolean unique, boolean numbers) {}

    /** {@code path} holds the words above, with an empty one for each id. */
    Fork(List<Cursor> topics, List<String> path) {
        before = path.isEmpty() ? "" : path.get(path.size() - 1);
        owners = ownersOf(topics);
        for (Cursor topic : topics) {
            open.computeIfAbsent(topic.level(), first -> new ArrayList<>(1)).add(topic);
        }
        boolean sparkplug = !path.isEmpty() && path.get(0).equals("spBv1.0") && !path.contains("STATE");
        if (sparkplug && path.size() != 2) {
            keep(open.keySet().stream()
                    .filter(value -> path.size() == 1 && value.equals("STATE"))
                    .toList());
            merge(ANY, List.copyOf(open.keySet()), path.size() < 4);
            return;
        }
        List<String> common = open.keySet().stream().filter(Words::common).toList();
        List<String> plain = open.keySet().stream()
                .filter(value -> Words.plain(value) && !Words.common(value))
                .toList();
        keep(owners > 1 ? shared(plain) : path.stream().anyMatch(Words::namesFollow) ? List.of() : namespaces(plain));
        keep(unlikeNames(common, plain.stream().filter(open::containsKey).toList()));
        List<String> rest = List.copyOf(open.keySet());
        if (rest.size() <= MOST_ALIKE && parts(rest) && pairs(rest) >= 2L * rest.size()) {
            keep(rest);
        } else {
            byStem(rest).forEach((stem, values) -> merge(stem, values, !parts(values)));
        }
    }

    private List<Cursor> of(String value) {
        return open.getOrDefault(value, List.of());
    }

    private void keep(List<String> values) {
        for (String value : values) {
            words.put(value, of(value));
            open.remove(value);
        }
    }

    private void merge(String stem, List<String> values, boolean device) {
        if (!values.isEmpty()) {
            List<Cursor> topics = new ArrayList<>();
            values.forEach(value -> topics.addAll(of(value)));
            ids.put(
                    stem,
                    new Ids(
                            topics,
                            device,
                            values.size() >= 0.9 * (double) pairs(values),
                            values.stream().allMatch(value -> value.length() < 7 && StringUtils.isNumeric(value))));
        }
    }

    private static long ownersOf(List<Cursor> topics) {
        if (topics.size() == 1) {
            return 1;
        }
        IdSet distinct = new IdSet();
        topics.forEach(topic -> distinct.add(topic.owner));
        return distinct.size();
    }

    /** How many pairs of an owner and one of these values there are. */
    private long pairs(List<String> values) {
        return values.stream().mapToLong(value -> ownersOf(of(value))).sum();
    }

    /** The words that several devices have below them. Among many rare values, one that two have is a chance. */
    private List<String> shared(List<String> plain) {
        boolean repeated = pairs(plain) >= 1.5 * plain.size();
        List<String> shared = plain.stream()
                .filter(value -> ownersOf(of(value)) >= (repeated ? 2 : Math.max(3, owners / 2)))
                .toList();
        return shared.size() <= MOST_WORDS ? shared : List.of();
    }

    /** The words that have a fleet below them. Many that end alike are places, and are merged. */
    private List<String> namespaces(List<String> plain) {
        if (plain.size() > MOST_WORDS
                || (plain.size() > MOST_ALIKE
                        && 2 * plain.stream().map(this::endings).distinct().count() < plain.size())) {
            return List.of();
        }
        return plain.stream().filter(value -> holdsFleet(value, plain)).toList();
    }

    private Set<String> endings(String value) {
        return of(value).stream()
                .map(topic -> StringUtils.substringAfterLast(topic.log.topic, '/'))
                .filter(last -> Words.plain(last) && !last.equals(value))
                .collect(Collectors.toSet());
    }

    /** The few numbered or named parts of a device must not pass for a fleet. */
    private boolean holdsFleet(String value, List<String> siblings) {
        for (int down = 1; down <= 3; down++) {
            Set<String> below = below(List.of(value), down);
            below.removeIf(Words::common);
            long serials = below.stream().filter(level -> !Words.plain(level)).count();
            if (below.size() > MOST_WORDS || (serials >= LEAST_FLEET && !hasTwin(value, siblings, down))) {
                return true;
            }
            boolean ownStreams = of(value).stream().anyMatch(topic -> topic.below(2) == null);
            if (below.size() >= 2 && !ownStreams && down == 1) {
                Set<String> others = below(
                        siblings.stream().filter(other -> !other.equals(value)).toList(), down);
                if (below.stream().noneMatch(others::contains) && (serials > 0 || siblings.size() == 1)) {
                    return true;
                }
            }
        }
        return false;
    }

    /** Whether a sibling has the same ids below it, and the same words at the end, as a device of the same make would. */
    private boolean hasTwin(String value, List<String> siblings, int down) {
        Set<String> parts = below(List.of(value), down);
        return siblings.stream()
                .anyMatch(other -> !other.equals(value)
                        && below(List.of(other), down).equals(parts)
                        && endings(other).equals(endings(value)));
    }

    private Set<String> below(Collection<String> values, int down) {
        Set<String> levels = new HashSet<>();
        for (String value : values) {
            for (Cursor topic : of(value)) {
                String level = topic.below(down);
                if (levels.size() <= 100 * MOST_WORDS) {
                    levels.add(level == null ? "" : level);
                }
            }
        }
        return levels;
    }

    /** A device may be called "light". It is then among other names, and has nothing below it that they lack. */
    private List<String> unlikeNames(List<String> common, List<String> names) {
        if (owners > 1 || names.size() < 2 || names.size() <= common.size()) {
            return common;
        }
        Set<String> usual = below(names, 1);
        return common.stream()
                .filter(value -> value.isEmpty() || !usual.containsAll(below(List.of(value), 1)))
                .toList();
    }

    /** Whether the values lie below a device: as its channels, as rare words, or as the ids of single messages. */
    private boolean parts(List<String> values) {
        if (owners < 2
                || values.isEmpty()
                || Words.device(before)
                || values.stream().allMatch(Words::device)) {
            return false;
        }
        long pairs = pairs(values);
        boolean plain = values.stream().allMatch(Words::plain);
        boolean last = all(values, topic -> topic.below(1) == null);
        if (pairs >= 2L * values.size() && (values.size() <= Math.min(MOST_CHANNELS, owners) || (plain && last))) {
            return true;
        }
        boolean once = last && all(values, topic -> topic.log.messages == 1 && topic.log.storedBytes < 0);
        return last && ((plain && 2 * pairs <= owners) || (once && !before.isEmpty()));
    }

    private boolean all(List<String> values, Predicate<Cursor> test) {
        return values.stream().allMatch(value -> of(value).stream().allMatch(test));
    }

    /** Serials with unlike stems, such as meter-1 and pump-1, are unlike kinds of device. */
    private static Map<String, List<String>> byStem(List<String> values) {
        Map<String, List<String>> stems = values.stream().collect(Collectors.groupingBy(Words::stem));
        boolean serials =
                stems.size() <= MOST_ALIKE && stems.getOrDefault(ANY, List.of()).size() <= 0.1 * values.size();
        Map<String, List<String>> classes = new TreeMap<>();
        stems.forEach((stem, members) -> {
            boolean apart = serials || members.size() >= Math.max(10, 0.15 * values.size());
            classes.computeIfAbsent(apart ? stem : ANY, first -> new ArrayList<>())
                    .addAll(members);
        });
        return classes;
    }
}
