package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.IntUnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;

/** Works out the streams of some groups: whom their topics name, and who answers whom. Groups go by their places. */
final class FleetStreams {
    static final int MOST = 100;

    private static final Pattern TARGET = Pattern.compile("(?i)\\{\\s*(any|each)\\s*:\\s*([^{}]*?)\\s*}");
    private static final Think AT_ONCE = new Think(0, 0);
    private static final int USUAL_TOPICS = 100;

    private final List<Group> groups;
    private final IntUnaryOperator sizes;
    private final List<MessageStream> all = new ArrayList<>();

    private FleetStreams(List<Group> groups, IntUnaryOperator sizes) {
        this.groups = groups;
        this.sizes = sizes;
    }

    /** Group by group, and then the wills. */
    static List<MessageStream> of(List<Group> groups, IntUnaryOperator sizes) {
        FleetStreams streams = new FleetStreams(groups, sizes);
        IntStream.range(0, groups.size()).forEach(streams::addOwn);
        IntStream.range(0, groups.size()).forEach(streams::addWill);
        return List.copyOf(streams.all);
    }

    /** The same for the counts that the profile gives. */
    static List<MessageStream> of(List<Group> groups) {
        return of(groups, place -> Math.max(1, groups.get(place).count()));
    }

    private void addOwn(int place) {
        Group group = groups.get(place);
        if (group.active() && group.streams().isEmpty()) {
            all.add(new MessageStream(
                    all.size(),
                    place,
                    group.name(),
                    MessageStream.Moment.GROUP_PACE,
                    group.topic(),
                    group.topics(),
                    false,
                    1,
                    group.payload(),
                    group.qos(),
                    group.setup().message()));
        }
        for (StreamSpec spec : group.streams()) {
            try {
                all.add(spec.answers() == null ? unasked(place, spec) : answer(place, spec, spec.answers()));
            } catch (InputException e) {
                throw new InputException("in the stream '" + spec.name() + "', " + e.getMessage(), e);
            }
        }
    }

    private void addWill(int place) {
        Group group = groups.get(place);
        ConnectionHabits.Will will = group.setup().connection().will();
        String topic = will == null ? "" : group.setup().identity().expand(will.topic());
        if (will != null && topic.length() <= TopicPattern.MOST_CHARACTERS) {
            all.add(new MessageStream(
                    all.size(),
                    place,
                    group.name(),
                    MessageStream.Moment.BREAK,
                    new TopicPattern(topic),
                    1,
                    false,
                    1,
                    new Payload(will.bytes(0).length, will.bytes(0).length),
                    group.setup().connection().willQos(),
                    MessageForm.PLAIN.withRetain(will.retain())));
        }
    }

    private MessageStream unasked(int place, StreamSpec spec) {
        String written = Objects.requireNonNull(spec.topic());
        Matcher target = TARGET.matcher(written);
        boolean named = target.find();
        TopicPattern topic = named ? naming(placeOf(target.group(2)), written) : new TopicPattern(written);
        int topics = named
                ? sizes.applyAsInt(placeOf(target.group(2)))
                : !topic.drawn() ? 1 : Objects.requireNonNullElseGet(spec.topics(), () -> clientsNamedBy(topic));
        MessageStream.Trigger trigger = spec.rate() != null
                ? new MessageStream.Repeated(spec.rate(), Objects.requireNonNullElse(spec.arrivals(), Rhythm.EVEN))
                : spec.at() != null ? new MessageStream.Once(Units.toMs(spec.at())) : MessageStream.Moment.CONNECT;
        return stream(
                place, spec, trigger, topic, topics, named && target.group(1).equalsIgnoreCase("each"));
    }

    private MessageStream stream(
            int place, StreamSpec spec, MessageStream.Trigger trigger, TopicPattern topic, int topics, boolean each) {
        return new MessageStream(
                all.size(),
                place,
                spec.name(),
                trigger,
                topic,
                topics,
                each,
                spec.to() == null ? 1 : spec.to().share(),
                spec.form().sizes(Objects.requireNonNull(spec.payload())),
                spec.level(),
                spec.form());
    }

    private int clientsNamedBy(TopicPattern topic) {
        return IntStream.range(0, groups.size())
                .filter(place -> hasOwn(groups.get(place), topic))
                .map(sizes)
                .max()
                .orElse(USUAL_TOPICS);
    }

    private static boolean hasOwn(Group group, TopicPattern topic) {
        return group.filters().stream()
                .anyMatch(filter -> filter.contains("{client") && topic.matchedBy(filter) == TopicPattern.OWN);
    }

    private int placeOf(String group) {
        List<String> names = groups.stream().map(Group::name).toList();
        return IntStream.range(0, names.size())
                .filter(place -> names.get(place).equalsIgnoreCase(group))
                .findFirst()
                .orElseThrow(() -> new InputException("the profile has no group '" + group + "'. Did you mean '"
                        + Documents.nearest(group, names) + "'?"));
    }

    /** A client is named by its id, unless its own filters name it in another way. */
    private TopicPattern naming(int place, String written) {
        Group group = groups.get(place);
        require(
                !TARGET.matcher(written).replaceFirst("").contains("{"),
                "the topic can name either its sender or the client that it goes to, and not both. Keep one placeholder.");
        List<TopicPattern> ways = Stream.concat(
                        Stream.of(Group.idTemplate(group.setup().identity(), group.name())),
                        group.filters().stream()
                                .flatMap(filter -> Stream.concat(
                                        Stream.of(filter.split("/", -1)),
                                        new Template(filter).fields().stream().map(Template.Field::toString)))
                                .filter(name -> name.contains("{client")))
                .map(name -> new TopicPattern(
                        TARGET.matcher(written).replaceFirst(Matcher.quoteReplacement(TopicPattern.common(name)))))
                .toList();
        return ways.stream().filter(way -> hasOwn(group, way)).findFirst().orElse(ways.get(0));
    }

    private MessageStream answer(int place, StreamSpec spec, String asked) {
        int index = 0;
        for (int asker = 0; asker < groups.size(); asker++) {
            Group group = groups.get(asker);
            for (StreamSpec request : group.streams()) {
                if (request.name().equalsIgnoreCase(asked)) {
                    require(request.answers() == null, "an answer cannot be answered. Name the request.");
                    TopicPattern topic = answerTopic(spec, request, asker);
                    return stream(
                            place,
                            spec,
                            new MessageStream.Answering(
                                    index,
                                    Objects.requireNonNullElse(spec.after(), AT_ONCE),
                                    spec.topic() == null,
                                    request.when() != null,
                                    inBursts(request)),
                            topic,
                            topic.drawn() ? sizes.applyAsInt(asker) : 1,
                            false);
                }
                index++;
            }
            index += group.active() && group.streams().isEmpty() ? 1 : 0;
        }
        List<String> names = groups.stream()
                .flatMap(group -> group.streams().stream())
                .map(StreamSpec::name)
                .toList();
        throw new InputException("there is no stream '" + asked + "' to answer. Did you mean '"
                + Documents.nearest(asked, names) + "'?");
    }

    private static boolean inBursts(StreamSpec request) {
        Matcher target = TARGET.matcher(String.valueOf(request.topic()));
        boolean toEach = target.find() && target.group(1).equalsIgnoreCase("each");
        return request.at() != null || request.arrivals() == Rhythm.CLOCK || (toEach && request.rate() != null);
    }

    /** Its number, where it is drawn, is that of the client that asked. */
    private TopicPattern answerTopic(StreamSpec answer, StreamSpec request, int asker) {
        String own = answer.topic();
        String given = request.responseTopic();
        require(
                (own == null) != (given == null),
                "the answer needs either a topic of its own, or a responseTopic in '" + request.name()
                        + "' such as \"answers/{id}\", and not both.");
        if (own != null) {
            return TARGET.matcher(own).find() ? naming(asker, own) : new TopicPattern(own);
        }
        require(
                !TARGET.matcher(given).find() && !String.valueOf(given).matches(".*\\{(n|username).*"),
                "a responseTopic can name only the client that asks, with {id} or {client}.");
        return new TopicPattern(TopicPattern.common(Objects.requireNonNull(given)));
    }

    /** The groups with the filters by which those that ask get their answers. */
    static List<Group> withResponseFilters(List<Group> written) {
        List<Group> groups = new ArrayList<>(written);
        List<MessageStream> streams = of(written);
        for (MessageStream answer : streams) {
            if (answer.trigger() instanceof MessageStream.Answering answering) {
                int place = streams.get(answering.request()).place();
                Group asker = groups.get(place);
                require(
                        asker.sharedAs().isEmpty(),
                        "the clients of '" + asker.name()
                                + "' share a subscription, so an answer could reach another than the one that asked. Move the requests to a group of their own.");
                String topic = answer.topic().text();
                String filter = answer.topic().drawn() ? topic.replace("{n", "{client") : filterFor(topic);
                if (!answer.reaches(asker)) {
                    groups.set(
                            place,
                            asker.withFilters(Stream.concat(asker.filters().stream(), Stream.of(filter))
                                    .toList()));
                }
            }
        }
        return groups;
    }

    /** Refuses streams that cannot be told apart, that nobody can receive, and requests that nobody can answer. */
    static void check(List<Group> groups, List<MessageStream> streams) {
        require(
                streams.stream().filter(MessageStream::written).count() <= MOST,
                "a profile has at most " + MOST + " streams.");
        Set<String> names = new HashSet<>();
        for (MessageStream stream : streams) {
            require(
                    stream.will() || names.add(Profile.plainName(stream.name())),
                    "two streams have the name '" + stream.name()
                            + "', and a requirement could not tell them apart. Rename one.");
            if (stream.written()) {
                checkReceivers(groups, streams, stream);
            }
        }
        for (StreamSpec spec :
                groups.stream().flatMap(group -> group.streams().stream()).toList()) {
            List<Long> answers = groups.stream()
                    .map(group -> group.streams().stream()
                            .filter(other -> spec.name().equalsIgnoreCase(other.answers()))
                            .count())
                    .toList();
            require(Collections.max(answers) <= 1, "a group answers '" + spec.name() + "' twice. Keep one answer.");
            require(
                    spec.responseTopic() == null || answers.contains(1L),
                    "the stream '" + spec.name()
                            + "' has a responseTopic, but nobody answers it. Give its receivers a stream such as {name: results, answers: "
                            + spec.name() + "}.");
        }
    }

    private static void checkReceivers(List<Group> groups, List<MessageStream> streams, MessageStream stream) {
        Group own = groups.get(stream.place());
        if (stream.trigger() instanceof MessageStream.Answering answering) {
            MessageStream request = streams.get(answering.request());
            require(
                    request.reaches(own),
                    "'" + own.name() + "' cannot answer '" + request.name() + "', since none of its filters "
                            + own.filters() + " matches the topic '" + request.topic() + "'. Add one that does.");
        }
        require(
                groups.stream().anyMatch(stream::reaches),
                "nobody can receive the stream '" + stream.name() + "', since no group has a filter for '"
                        + stream.topic() + "'. Give one a filter such as \""
                        + filterFor(stream.topic().text()) + "\".");
    }

    /** Each level that holds a placeholder becomes a wildcard. */
    private static String filterFor(String topic) {
        return topic.replaceAll("[^/]*\\{[^/]*", "+");
    }
}
