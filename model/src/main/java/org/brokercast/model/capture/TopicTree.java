package org.brokercast.model.capture;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives each topic its {@link Shape}. It is grown from the topics that have a log, and takes in later ones by their spelling. */
final class TopicTree {
    private static final int DEEPEST = 16;
    private static final int MOST_NODES = 5000;
    private static final int MOST_SHAPES = 500;

    final List<Shape> shapes = new ArrayList<>();

    /** The device of the topic that was looked up last. */
    long device;

    private final Node root = new Node(List.of());
    private final Shape other = new Shape(List.of(new Level(Level.Role.WORD, "other")));

    /** Plain names of devices. One that turns up as a word elsewhere is not copied there either. */
    private final Set<String> names = new HashSet<>();

    private int nodes;
    private boolean bounded;

    private static final class Node {
        final List<Level> path;
        final Branches<Node> words = new Branches<>();
        final Branches<Node> ids = new Branches<>();

        @Nullable
        Shape shape;

        Node(List<Level> path) {
            this.path = path;
        }

        Level level() {
            return path.get(path.size() - 1);
        }
    }

    TopicTree(List<Cursor> topics) {
        shapes.add(other);
        grow(root, topics);
    }

    private void grow(Node node, List<Cursor> topics) {
        List<Cursor> deeper = topics.stream().filter(topic -> !topic.ended()).toList();
        if (deeper.isEmpty() || node.path.size() == DEEPEST || nodes >= MOST_NODES) {
            return;
        }
        Fork fork = new Fork(
                deeper,
                node.path.stream()
                        .map(level -> level.role() == Level.Role.WORD ? level.text() : "")
                        .toList());
        fork.words.forEach((value, below) -> {
            Level level = Words.common(value) || Words.plain(value)
                    ? new Level(Level.Role.WORD, value)
                    : new Level(Level.Role.PART, "part-" + Words.letters(node.words.size()));
            descend(branch(node, node.words, value, level), below);
        });
        fork.ids.forEach((stem, ids) -> {
            Level.Role role = !ids.device()
                    ? Level.Role.PART
                    : !ids.unique() ? Level.Role.LOCAL_ID : ids.numbers() ? Level.Role.NUMBER : Level.Role.ID;
            if (ids.device() && stem.equals(Fork.ANY)) {
                List<String> plain = ids.topics().stream()
                        .map(Cursor::level)
                        .filter(Words::plain)
                        .distinct()
                        .toList();
                names.addAll(plain.size() >= 3 ? plain : List.of());
            }
            descend(branch(node, node.ids, stem, new Level(role, Level.MASK)), ids.topics());
        });
    }

    private void descend(Node child, List<Cursor> topics) {
        topics.forEach(topic -> topic.descend(child.level()));
        grow(child, topics);
    }

    private Node branch(Node parent, Branches<Node> among, String key, Level level) {
        Node child =
                new Node(Stream.concat(parent.path.stream(), Stream.of(level)).toList());
        among.put(key, child);
        nodes++;
        return child;
    }

    /** From now on its memory hardly grows. */
    void bound() {
        bounded = true;
        shapes.forEach(Shape::bound);
    }

    /** The shape of a topic whose own levels begin at an index. It sets {@link #device}. */
    Shape find(CharSequence topic, int start) {
        Node node = root;
        device = 1;
        int from = start;
        while (from <= topic.length() && node.path.size() < DEEPEST) {
            int end = Cursor.endOf(topic, from);
            node = child(node, topic, from, end);
            if (node == null) {
                return other;
            }
            device = node.level().owner(device, topic, from, end);
            from = end + 1;
        }
        if (node.shape == null && shapes.size() < MOST_SHAPES) {
            node.shape = new Shape(node.path.stream().map(this::unlessName).toList());
            shapes.add(node.shape);
            if (bounded) {
                node.shape.bound();
            }
        }
        return node.shape == null ? other : node.shape;
    }

    private Level unlessName(Level level) {
        return level.role() == Level.Role.WORD && !Words.common(level.text()) && names.contains(level.text())
                ? new Level(Level.Role.PART, Level.MASK)
                : level;
    }

    private @Nullable Node child(Node node, CharSequence topic, int from, int end) {
        Node child = node.words.get(topic, from, end);
        int stemEnd = Words.stemEnd(topic, from, end);
        if (child == null && stemEnd >= 0) {
            child = node.ids.get(topic, from, stemEnd);
        }
        if (child == null) {
            child = node.ids.get(Fork.ANY, 0, Fork.ANY.length());
        }
        if (child != null || nodes >= MOST_NODES) {
            return child;
        }
        String value = topic.subSequence(from, end).toString();
        if (Words.common(value)) {
            return branch(node, node.words, value, new Level(Level.Role.WORD, value));
        }
        boolean named = node.path.stream().anyMatch(Level::names);
        if (named && Words.plain(value) && node.words.size() < DEEPEST) {
            return branch(
                    node, node.words, value, new Level(Level.Role.PART, "part-" + Words.letters(node.words.size())));
        }
        return branch(node, node.ids, Fork.ANY, new Level(named ? Level.Role.PART : Level.Role.ID, Level.MASK));
    }
}
