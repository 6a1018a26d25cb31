package org.brokercast.model.session;

import static org.brokercast.model.InputException.require;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Set;

/**
 * Numbers every topic and filter of a case with an <em>address</em>, and knows which filters match which topics. A
 * step names its topic by a number within its group, which {@link #address} translates.
 */
public final class Topics {
    private final Roster roster;
    private final int stemBytes;
    private final List<TopicPattern> patterns = new ArrayList<>();
    private final List<String> filters;

    /** The first address of each pattern, and then that of the filters. */
    private final int[] firsts;

    private final int[] fixedBytes;
    private final int[] patternOfGroup;
    private final int[][] filtersOfGroup;
    private final boolean[] personal;
    private final boolean[] numbered;

    /** By pattern and filter, what {@link TopicPattern#matchedBy} says. */
    private final int[][] matched;

    /** Every name on the broker starts with a stem of {@code stemBytes}. */
    Topics(Roster roster, int stemBytes) {
        List<Group> groups = roster.profile().groups();
        this.roster = roster;
        this.stemBytes = stemBytes;
        filters = groups.stream()
                .flatMap(group -> group.filters().stream())
                .distinct()
                .toList();
        filtersOfGroup = groups.stream()
                .map(group ->
                        group.filters().stream().mapToInt(filters::indexOf).toArray())
                .toArray(int[][]::new);
        patternOfGroup = new int[groups.size()];
        personal = new boolean[groups.size()];
        int[] sizes = new int[groups.size()];
        List<String> known = new ArrayList<>();
        for (int i = 0; i < groups.size(); i++) {
            TopicPattern pattern = groups.get(i).topic();
            if (!known.contains(pattern.common())) {
                known.add(pattern.common());
                patterns.add(pattern);
            }
            int at = known.indexOf(pattern.common());
            patternOfGroup[i] = at;
            personal[i] = pattern.personal();
            sizes[at] = Math.max(
                    sizes[at], personal[i] ? roster.size(i) : groups.get(i).topics());
        }
        firsts = new int[patterns.size() + 1];
        Arrays.setAll(firsts, i -> i == 0 ? 0 : firsts[i - 1] + sizes[i - 1]);
        numbered = new boolean[patterns.size()];
        fixedBytes = new int[patterns.size()];
        for (int i = 0; i < numbered.length; i++) {
            numbered[i] = patterns.get(i).numbered();
            fixedBytes[i] = utf8Bytes(patterns.get(i).name(0)) - (numbered[i] ? 1 : 0);
        }
        matched = patterns.stream()
                .map(pattern -> filters.stream().mapToInt(pattern::matchedBy).toArray())
                .toArray(int[][]::new);
    }

    /** Refuses topics and filters for which it would be unclear who should get a message, or nobody ever would. */
    static void check(List<Group> groups) {
        List<Group> senders = groups.stream().filter(Group::active).toList();
        for (Group group : groups) {
            for (Group sender : senders) {
                require(
                        !group.active() || !group.topic().clashesWith(sender.topic()),
                        "the topics '" + group.topic() + "' and '" + sender.topic()
                                + "' may name the same topic. Make them equal, or differ in a word.");
                List<Integer> matches = group.filters().stream()
                        .map(filter -> match(sender, filter))
                        .filter(m -> m != TopicPattern.NONE)
                        .toList();
                boolean apart = !matches.contains(TopicPattern.ALL)
                        && Set.copyOf(matches).size() == matches.size();
                require(
                        matches.size() < 2 || apart,
                        "two filters of '" + group.name() + "' match the same topic of '" + sender.topic()
                                + "'. A broker may then send one copy or two, so keep one filter, or give the other to another group.");
            }
            for (String filter : group.filters()) {
                require(
                        senders.stream().anyMatch(sender -> match(sender, filter) != TopicPattern.NONE),
                        "the filter '" + filter + "' matches no group's topic. Those are "
                                + senders.stream().map(Group::topic).distinct().toList() + ".");
            }
        }
    }

    private static int match(Group sender, String filter) {
        int match = sender.topic().matchedBy(filter);
        return match >= sender.topics() && !sender.topic().personal() ? TopicPattern.NONE : match;
    }

    /** How many addresses there are. */
    int size() {
        return firstFilter() + filters.size();
    }

    /** The address of the topic or filter that a client's operation is about. */
    public int address(int client, Operation operation, int topic) {
        int group = roster.place(client);
        return operation != Operation.PUBLISH && filtersOfGroup[group].length > 0
                ? firstFilter() + filtersOfGroup[group][topic]
                : firsts[patternOfGroup[group]] + (personal[group] ? roster.rank(client) : topic);
    }

    /** The name, without the stem. */
    public String name(int address) {
        return address >= firstFilter()
                ? filters.get(address - firstFilter())
                : patterns.get(pattern(address)).name(address - firsts[pattern(address)]);
    }

    /** The bytes of the name on the broker. */
    int bytes(int address) {
        if (address >= firstFilter()) {
            return stemBytes + utf8Bytes(name(address));
        }
        int pattern = pattern(address);
        int digits = numbered[pattern] ? 1 : 0;
        for (int limit = 10; address - firsts[pattern] >= limit; limit *= 10) {
            digits++;
        }
        return stemBytes + fixedBytes[pattern] + digits;
    }

    /** The next address after {@code after} whose subscribers get a topic's messages, or -1. The first is the topic's own. */
    public int nextMatch(int topic, int after) {
        int pattern = pattern(topic);
        for (int filter = Math.max(0, after + 1 - firstFilter()); filter < filters.size(); filter++) {
            if (matched[pattern][filter] == TopicPattern.ALL || matched[pattern][filter] == topic - firsts[pattern]) {
                return firstFilter() + filter;
            }
        }
        return -1;
    }

    private int firstFilter() {
        return firsts[firsts.length - 1];
    }

    private int pattern(int address) {
        int pattern = 0;
        while (address >= firsts[pattern + 1]) {
            pattern++;
        }
        return pattern;
    }

    private static int utf8Bytes(String text) {
        return text.getBytes(StandardCharsets.UTF_8).length;
    }
}
