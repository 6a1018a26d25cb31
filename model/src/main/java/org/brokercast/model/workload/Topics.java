package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.model.session.Operation;

/**
 * Numbers every topic and filter of a case with an <em>address</em>, and knows which filters match which topics. A
 * step names its topic by a number within its group, which {@link #address} translates.
 */
public final class Topics {
    private final Roster roster;
    private final int stemBytes;
    private final int patterns;

    /** The distinct patterns of topics, and then the distinct filters. Each of these entries has a range of addresses. */
    private final Template[] entries;

    private final String[] shares;

    /** The first address of each entry. */
    private final int[] firsts;

    private final int[] patternOfStream;

    /** The first stream of each group, to whose topics a group without filters subscribes. */
    private final int[] streamOfGroup;

    private final int[][] filtersOfGroup;
    private final boolean[] personal;
    private final boolean[] personalFilter;

    /** By pattern and filter, what {@link TopicPattern#matchedBy} says. */
    private final int[][] matched;

    /** Every name on the broker starts with a stem of {@code stemBytes}. */
    public Topics(Roster roster, int stemBytes) {
        List<Group> groups = roster.profile().groups();
        List<MessageStream> streams = roster.streams();
        this.roster = roster;
        this.stemBytes = roster.profile().exactTopics() ? 0 : stemBytes;
        List<String> names = streams.stream()
                .map(stream -> stream.topic().common())
                .distinct()
                .toList();
        List<String> filters = groups.stream()
                .flatMap(group -> group.filters().stream())
                .distinct()
                .toList();
        List<String> all = Stream.concat(names.stream(), filters.stream()).toList();
        patterns = names.size();
        shares = all.stream().map(TopicPattern::shareOf).toArray(String[]::new);
        entries = IntStream.range(0, all.size())
                .mapToObj(i -> new Template(all.get(i).substring(shares[i].length())))
                .toArray(Template[]::new);
        patternOfStream = streams.stream()
                .mapToInt(stream -> names.indexOf(stream.topic().common()))
                .toArray();
        streamOfGroup = new int[groups.size()];
        filtersOfGroup = groups.stream()
                .map(group -> group.filters().stream()
                        .mapToInt(filter -> patterns + filters.indexOf(filter))
                        .toArray())
                .toArray(int[][]::new);
        personal = new boolean[streams.size()];
        personalFilter = new boolean[entries.length];
        matched = new int[patterns][];
        int[] sizes = new int[entries.length];
        for (int i = streams.size() - 1; i >= 0; i--) {
            MessageStream stream = streams.get(i);
            int pattern = patternOfStream[i];
            streamOfGroup[stream.place()] = i;
            personal[i] = stream.topic().personal();
            sizes[pattern] = Math.max(sizes[pattern], personal[i] ? roster.size(stream.place()) : stream.topics());
            matched[pattern] =
                    filters.stream().mapToInt(filter -> match(stream, filter)).toArray();
        }
        for (int i = 0; i < groups.size(); i++) {
            for (int filter : filtersOfGroup[i]) {
                personalFilter[filter] = !entries[filter].fields().isEmpty();
                sizes[filter] = Math.max(sizes[filter], personalFilter[filter] ? roster.size(i) : 1);
            }
        }
        firsts = new int[entries.length + 1];
        Arrays.setAll(firsts, i -> i == 0 ? 0 : firsts[i - 1] + sizes[i - 1]);
    }

    /** Refuses topics and filters for which it would be unclear who should get a message, or nobody ever would. */
    static void check(List<Group> groups, List<MessageStream> streams) {
        List<MessageStream> senders =
                streams.stream().filter(stream -> !stream.will()).toList();
        List<String> shares = groups.stream()
                .map(Group::sharedAs)
                .filter(share -> !share.isEmpty())
                .toList();
        require(
                Set.copyOf(shares).size() == shares.size(),
                "two groups share a subscription under the same name. Make them one group, or rename one $share.");
        for (MessageStream one : senders) {
            for (MessageStream other : senders) {
                require(
                        !one.topic().clashesWith(other.topic()),
                        "the topics '" + one.topic() + "' and '" + other.topic()
                                + "' may name the same topic. Make them equal, or differ in a word.");
            }
        }
        for (Group group : groups) {
            for (MessageStream sender : senders) {
                List<Integer> matches = group.filters().stream()
                        .map(filter -> asWritten(groups, sender, filter))
                        .filter(m -> m != TopicPattern.NONE)
                        .toList();
                boolean apart = !matches.contains(TopicPattern.ALL)
                        && !matches.contains(TopicPattern.OWN)
                        && Set.copyOf(matches).size() == matches.size();
                require(
                        matches.size() < 2 || apart,
                        "two filters of '" + group.name() + "' match the same topic of '" + sender.topic()
                                + "'. A broker may then send one copy or two, so keep one filter, or give the other to another group.");
            }
            for (String filter : group.filters()) {
                // A device may well wait for commands that nobody sends.
                require(
                        (group.active() && filter.contains("{"))
                                || streams.stream()
                                        .anyMatch(sender -> asWritten(groups, sender, filter) != TopicPattern.NONE),
                        "the filter '" + filter + "' matches no group's topic. Those are "
                                + senders.stream()
                                        .map(MessageStream::topic)
                                        .distinct()
                                        .toList() + ".");
            }
        }
    }

    private static int asWritten(List<Group> groups, MessageStream sender, String filter) {
        int match = match(sender, filter);
        int topics = sender.written()
                ? sender.topics()
                : groups.get(sender.place()).scaling().writtenTopics();
        return match >= topics && !sender.topic().personal() ? TopicPattern.NONE : match;
    }

    /** A will is not due where the logins decide whether a filter matches it. */
    private static int match(MessageStream sender, String filter) {
        return sender.will()
                ? sender.topic().surelyMatchedBy(filter)
                : sender.topic().matchedBy(filter);
    }

    /** How many addresses there are. */
    public int size() {
        return firsts[entries.length];
    }

    /** The address of the topic or filter that a client's operation is about. */
    public int address(int client, Operation operation, int topic) {
        int group = roster.place(client);
        if (operation != Operation.PUBLISH && filtersOfGroup[group].length > 0) {
            int filter = filtersOfGroup[group][topic];
            return firsts[filter] + (personalFilter[filter] ? roster.rank(client) : 0);
        }
        return address(streamOfGroup[group], roster.rank(client), topic);
    }

    /** The address of one of the topics of the stream at an index, for the client with a number in its group. */
    public int address(int stream, int rank, int topic) {
        return firsts[patternOfStream[stream]] + (personal[stream] ? rank : topic);
    }

    /** The name below a stem. It keeps a {@code {username}} that only the logins know. */
    public String name(int address, String stem) {
        int entry = entry(address);
        return shares[entry] + stem + entries[entry].fill(address - firsts[entry]);
    }

    /** Whether a message goes to only one of this address's subscribers. */
    public boolean shared(int address) {
        return !shares[entry(address)].isEmpty();
    }

    /** The bytes of the name on the broker. */
    public int bytes(int address) {
        int entry = entry(address);
        return shares[entry].length() + stemBytes + entries[entry].bytes(address - firsts[entry]);
    }

    /** The next address after {@code after} whose subscribers get a topic's messages, or -1. The first is the topic's own. */
    public int nextMatch(int topic, int after) {
        int pattern = entry(topic);
        int number = topic - firsts[pattern];
        for (int filter = Math.max(patterns, entry(after) + 1); filter < entries.length; filter++) {
            int match = matched[pattern][filter - patterns];
            if (match == TopicPattern.ALL || match == number) {
                return firsts[filter];
            }
            if (match == TopicPattern.OWN && firsts[filter] + number < firsts[filter + 1]) {
                return firsts[filter] + number;
            }
        }
        return -1;
    }

    private int entry(int address) {
        int entry = 0;
        while (address >= firsts[entry + 1]) {
            entry++;
        }
        return entry;
    }
}
