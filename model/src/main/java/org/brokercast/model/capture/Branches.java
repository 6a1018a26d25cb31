package org.brokercast.model.capture;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A small map by text, in which a part of a topic is looked up without allocating. Garbage would make Java grow its heap. */
final class Branches<T> {
    private final List<T> values = new ArrayList<>();
    private long[] keys = new long[0];

    void put(String key, T value) {
        keys = Arrays.copyOf(keys, keys.length + 1);
        keys[keys.length - 1] = IdSet.hash(0, key, 0, key.length());
        values.add(value);
    }

    @Nullable
    T get(CharSequence text, int from, int to) {
        long key = keys.length == 0 ? 0 : IdSet.hash(0, text, from, to);
        for (int i = 0; i < keys.length; i++) {
            if (keys[i] == key) {
                return values.get(i);
            }
        }
        return null;
    }

    int size() {
        return keys.length;
    }
}
