package org.brokercast.model.workload;

import static org.brokercast.model.InputException.require;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.jspecify.annotations.Nullable;

/** A profile, or one of its groups, as it stands in a file. Keys beside {@code groups} are the defaults of those. */
@JsonInclude(JsonInclude.Include.NON_NULL)
@RecordBuilder
record ProfileText(
        @Nullable String name,
        @Nullable Integer count,
        @Nullable Double share,
        @Nullable Boolean fixed,
        @Nullable Boolean stay,
        @Nullable Boolean listen,
        @Nullable Boolean idle,
        @Nullable Think think,
        @Nullable Rate rate,
        @Nullable Weights weights,
        @Nullable TopicPattern topic,
        @Nullable Integer topics,
        @Nullable List<String> filters,
        @Nullable Payload payload,
        @Nullable Integer qos,
        @Nullable Integer length,
        @Nullable Duration keepAlive,
        @Nullable Identity identity,
        @Nullable MessageForm message,
        @Nullable ConnectionHabits connection,
        @Nullable List<StreamSpec> streams,
        @Nullable Duration rampUp,
        @Nullable Boolean exactTopics,
        @Nullable Rate connectRate,
        @Nullable List<LoadStage> stages,
        @Nullable List<ProfileText> groups)
        implements ProfileTextBuilder.With {

    /** The topic of a group with streams, to which nothing goes. */
    private static final TopicPattern UNUSED = new TopicPattern("-");

    ProfileText {
        require(think == null || rate == null, "give either think or rate, not both.");
        require(count == null || share == null, "give either count or share, not both.");
        require(
                Stream.of(filters, groups, stages, streams)
                        .noneMatch(items -> items != null && items.stream().anyMatch(Objects::isNull)),
                "an item of 'filters', 'groups', 'streams' or 'stages' is empty. Put a filter in quotes, as in \"#\".");
        require(
                !(Boolean.TRUE.equals(listen) || Boolean.TRUE.equals(idle))
                        || Stream.of(think, rate, weights, topic, topics, payload, length, message)
                                .allMatch(Objects::isNull),
                "a group that listens sends nothing, so it takes no think, rate, weights, topic, topics, payload, message or length.");
        require(
                !Boolean.TRUE.equals(idle) || (listen == null && filters == null),
                "a group that is idle only connects. For one that subscribes, write listen: true.");
        require(
                streams == null
                        || (!streams.isEmpty()
                                && Stream.of(think, rate, weights, topic, topics, length, listen, idle)
                                        .allMatch(Objects::isNull)
                                && !Boolean.FALSE.equals(stay)),
                "a group with streams stays connected, and sends those alone. It takes no think, rate, weights, topic, topics, length, listen or idle, and at least one stream.");
        require(streams == null || groups == null, "streams belong inside a group.");
        require(keepAlive == null || keepAlive.toNanosPart() == 0, "keepAlive must be whole seconds.");
    }

    static ProfileText of(Profile profile) {
        List<Group> groups = profile.groups();
        ProfileTextBuilder text = groups.size() == 1
                ? of(groups.get(0))
                : ProfileTextBuilder.builder()
                        .groups(groups.stream().map(group -> of(group).build()).toList());
        return text.rampUp(profile.rampUpMs() == 0 ? null : Units.ofMs(profile.rampUpMs()))
                .exactTopics(unless(profile.exactTopics(), false))
                .connectRate(profile.connectRate())
                .stages(unless(profile.stages(), List.of()))
                .build();
    }

    private static ProfileTextBuilder of(Group group) {
        boolean active = group.active() && group.streams().isEmpty();
        boolean drawn = active && group.topic().drawn();
        return ProfileTextBuilder.builder()
                .name(unless(group.name(), Group.ONLY))
                .count(unless(group.count(), 0))
                .share(group.count() > 0 ? null : unless(group.share(), 1.0))
                .fixed(group.scaling().fixed())
                .stay(unless(active && group.habit() == Group.Habit.STAY, false))
                .listen(unless(!group.active() && !group.idle(), false))
                .idle(unless(group.idle(), false))
                .think(active && group.rate() == null ? group.think() : null)
                .rate(group.rate())
                .weights(active ? group.weights() : null)
                .topic(active ? unless(group.topic(), TopicPattern.NUMBERED) : null)
                .streams(unless(group.streams(), List.of()))
                .topics(drawn ? group.scaling().writtenTopics() : null)
                .filters(unless(group.filters(), List.of()))
                .payload(active ? group.payload() : null)
                .qos(group.qos())
                .length(active ? group.length() : null)
                .keepAlive(
                        group.keepAliveSeconds() == Group.KEEP_ALIVE_SECONDS
                                ? null
                                : Duration.ofSeconds(group.keepAliveSeconds()))
                .identity(unless(group.setup().identity(), Identity.NONE))
                .message(unless(group.setup().message(), MessageForm.PLAIN))
                .connection(unless(group.setup().connection(), ConnectionHabits.USUAL));
    }

    private static <T> @Nullable T unless(T value, T usual) {
        return Objects.equals(value, usual) ? null : value;
    }

    Profile toProfile() {
        return new Profile(
                FleetStreams.withResponseFilters(toGroups()),
                rampUp == null ? 0 : Units.toMs(rampUp),
                Boolean.TRUE.equals(exactTopics),
                connectRate,
                Objects.requireNonNullElse(stages, List.of()));
    }

    private List<Group> toGroups() {
        if (groups == null) {
            return withTopicsForAll(List.of(toGroup(this, Group.ONLY)), List.of(this));
        }
        require(
                Stream.of(name, count, share, fixed, listen, idle).allMatch(Objects::isNull),
                "name, count, share, fixed and listen belong inside a group.");
        List<Group> made = new ArrayList<>();
        for (ProfileText group : groups) {
            String fallback = groups.size() == 1 ? Group.ONLY : "group " + (made.size() + 1);
            try {
                require(
                        Stream.of(group.groups, group.rampUp, group.exactTopics, group.connectRate, group.stages)
                                .allMatch(Objects::isNull),
                        "exactTopics, connectRate, stages, groups and rampUp belong at the top of the profile.");
                made.add(group.toGroup(this, fallback));
            } catch (InputException e) {
                throw new InputException(
                        "in '" + Objects.requireNonNullElse(group.name, fallback) + "', " + e.getMessage(), e);
            }
        }
        return withTopicsForAll(made, groups);
    }

    /** Without {@code topics}, a {@code {n}} that names the clients of a counted group takes all their numbers. */
    private List<Group> withTopicsForAll(List<Group> made, List<ProfileText> written) {
        Growth growth = new Growth(made);
        return IntStream.range(0, made.size())
                .mapToObj(place -> {
                    Group group = made.get(place);
                    int named = growth.named(group)
                            .map(other -> made.get(other).count())
                            .max()
                            .orElse(0);
                    return named == 0 || topics != null || written.get(place).topics != null
                            ? group
                            : group.writtenWithTopics(named);
                })
                .toList();
    }

    private Group toGroup(ProfileText top, String fallbackName) {
        Group usual = Profile.DEFAULT.main();
        boolean idles = Boolean.TRUE.equals(idle);
        boolean listens = idles || Boolean.TRUE.equals(listen);
        String named = Objects.requireNonNullElse(name, fallbackName);
        Identity who = first(identity, top.identity, Identity.NONE);
        UnaryOperator<String> expand = text -> who.expand(text).replace("{id}", Group.idTemplate(who, named));
        boolean streamed = streams != null;
        boolean ownPace = !listens && !streamed;
        List<String> filtered = idles ? List.of() : first(filters, top.filters, List.of());
        String sentTo = ownPace ? first(topic, top.topic, usual.topic()).text() : "";
        // Made-up ids are new in each run, so a topic cannot hold them. The will and the payloads then follow the
        // topics.
        boolean namesItself = who.clientId() == null && (streamed || (sentTo + filtered).contains("{id}"));
        UnaryOperator<String> ownName = text -> namesItself ? text.replace("{id}", Group.idTemplate(who, named)) : text;
        UnaryOperator<MessageForm> ownForm =
                form -> form.template() == null ? form : form.withTemplate(ownName.apply(form.template()));
        MessageForm form = first(message, top.message, MessageForm.PLAIN);
        ConnectionHabits habits = first(connection, top.connection, ConnectionHabits.USUAL);
        ClientSetup setup = new ClientSetup(
                who,
                ownPace ? ownForm.apply(form) : MessageForm.PLAIN,
                habits.will() == null ? habits : habits.withWill(habits.will().filled("", ownName)));
        require(
                setup.identity().clientId() == null
                        || setup.identity().clientId().contains("{client")
                        || Objects.equals(count, 1),
                "all clients would have the same clientId, and take over each other's session. Put {client} in it, or give count: 1.");
        boolean stays = streamed || first(stay, top.stay, false);
        List<String> wanted = filtered.stream().map(expand).toList();
        require(idles || !listens || !wanted.isEmpty(), "a group that listens needs filters, such as [\"#\"].");
        TopicPattern pattern = ownPace ? new TopicPattern(expand.apply(sentTo)) : listens ? usual.topic() : UNUSED;
        boolean drawn = ownPace && pattern.drawn();
        require(
                drawn || topics == null,
                "topics says how many numbers the {n} in topic takes, and this topic has none.");
        int numbers = drawn ? first(topics, top.topics, usual.topics()) : 1;
        // A share of 1 is the default too, and would not tell later that it was given.
        Boolean keepsCount = (fixed == null && listens && !idles && Objects.equals(share, 1.0)) ? Boolean.FALSE : fixed;
        Rate paced = !ownPace || think != null ? null : rate != null ? rate : top.rate;
        int level = first(qos, top.qos, usual.qos());
        return new Group(
                named,
                Objects.requireNonNullElse(count, 0),
                Objects.requireNonNullElse(share, count == null ? 1.0 : 0.0),
                listens ? Group.Habit.LISTEN : stays ? Group.Habit.STAY : Group.Habit.VISIT,
                !ownPace || paced != null ? usual.think() : first(think, top.think, usual.think()),
                paced,
                listens
                        ? Weights.IDLE
                        : streamed
                                ? Weights.PUBLISHING
                                : first(weights, top.weights, stays ? Weights.PUBLISHING : usual.weights()),
                pattern,
                numbers,
                wanted,
                ownPace ? first(payload, top.payload, form.usualSizes()) : usual.payload(),
                level,
                listens ? 1 + wanted.size() : streamed ? usual.length() : first(length, top.length, usual.length()),
                (int) first(keepAlive, top.keepAlive, Duration.ofSeconds(usual.keepAliveSeconds()))
                        .toSeconds(),
                setup,
                Objects.requireNonNullElse(streams, List.<StreamSpec>of()).stream()
                        .map(stream -> stream.completed(level, form, payload != null ? payload : top.payload, expand)
                                .forming(ownForm))
                        .toList(),
                new Group.Scaling(keepsCount, numbers));
    }

    private static <T> T first(@Nullable T own, @Nullable T shared, T usual) {
        return own != null ? own : shared != null ? shared : usual;
    }
}
