package org.brokercast.model.workload;

import java.util.Arrays;
import java.util.List;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;

/** Which group each client of a case belongs to. Clients are numbered group by group, in the profile's order. */
public final class Roster {
    private final Profile profile;
    private final int[] firsts;
    private final List<MessageStream> streams;

    /** Groups that do not grow get their counts. The others get one client each, and the rest in proportion. */
    public Roster(Profile profile, int clients) {
        this(profile, sizes(profile, profile.check(clients)));
    }

    private Roster(Profile profile, int[] sizes) {
        this.profile = profile.sized(sizes);
        firsts = new int[sizes.length + 1];
        Arrays.setAll(firsts, i -> i == 0 ? 0 : firsts[i - 1] + sizes[i - 1]);
        streams = FleetStreams.of(this.profile.groups(), place -> sizes[place]);
    }

    /** The same for a fleet, which may have more clients than a case. */
    public static Roster ofFleet(Profile profile, int clients) {
        checkLoad(clients);
        return new Roster(profile, sizes(profile, profile.checkFilled(clients)));
    }

    /** The fleet that a user asks for. It is refused if it multiplies listeners, and the profile does not say that it may. */
    public static Roster ofLoad(Profile profile, int clients) {
        return ofFleet(profile, clients).asMeant();
    }

    private Roster asMeant() {
        profile.growth()
                .requireSaid(place ->
                        size(place) > Math.max(1, profile.groups().get(place).count()));
        return this;
    }

    /** So many clients in each group. */
    public static Roster ofSizes(Profile profile, List<Integer> sizes) {
        return new Roster(profile, sizes.stream().mapToInt(Integer::intValue).toArray());
    }

    /** The count of every group that is not fixed times a factor, and at least 1. It is refused as {@link #ofLoad} is. */
    public static Roster scaled(Profile profile, double factor) {
        InputException.require(
                profile.growth().counted(),
                "The profile does not give every group a count. Say how many clients there are, as with "
                        + Setting.CLIENTS.at("1000") + ".");
        int[] sizes = profile.groups().stream()
                .mapToInt(group -> group.fixed() ? group.count() : (int) Math.max(1, Math.rint(factor * group.count())))
                .toArray();
        checkLoad(Arrays.stream(sizes).asLongStream().sum());
        return new Roster(profile, sizes).asMeant();
    }

    private static void checkLoad(long clients) {
        InputException.require(
                clients >= 1 && clients <= Profile.MAX_LOAD_CLIENTS,
                "A load has between 1 and " + Profile.MAX_LOAD_CLIENTS + " clients, not " + clients + ".");
    }

    private static int[] sizes(Profile profile, int clients) {
        List<Group> groups = profile.groups();
        Growth growth = profile.growth();
        int[] sizes = groups.stream()
                .mapToInt(group -> growth.grows(group) ? 1 : group.count())
                .toArray();
        double[] shares = groups.stream()
                .mapToDouble(group -> growth.grows(group) ? Math.max(group.count(), group.share()) : 0)
                .toArray();
        int spare = clients - profile.leastClients();
        double total = Arrays.stream(shares).sum();
        long shared = spare + Arrays.stream(shares).filter(share -> share > 0).count();
        double[] owed = IntStream.range(0, sizes.length)
                .mapToDouble(i -> shares[i] == 0 ? Double.NEGATIVE_INFINITY : shared * shares[i] / total)
                .toArray();
        for (; spare > 0; spare--) {
            int neediest = 0;
            for (int i = 1; i < sizes.length; i++) {
                neediest = owed[i] - sizes[i] > owed[neediest] - sizes[neediest] ? i : neediest;
            }
            sizes[neediest]++;
        }
        return sizes;
    }

    /** The same numbers of clients, in the groups of a variant of the profile. */
    public Roster of(Profile variant) {
        return new Roster(
                variant, IntStream.range(0, firsts.length - 1).map(this::size).toArray());
    }

    /** The profile, with as many topics as suit this fleet. */
    public Profile profile() {
        return profile;
    }

    /** Group by group, and then the wills. */
    public List<MessageStream> streams() {
        return streams;
    }

    public int clients() {
        return firsts[firsts.length - 1];
    }

    /** The number of clients in the group at this place of the profile. */
    public int size(int group) {
        return firsts[group + 1] - firsts[group];
    }

    /** The first client of the group at this place of the profile. */
    public int first(int group) {
        return firsts[group];
    }

    /** The place in the profile of a client's group. */
    public int place(int client) {
        int group = 0;
        while (client >= firsts[group + 1]) {
            group++;
        }
        return group;
    }

    public Group group(int client) {
        return profile.groups().get(place(client));
    }

    /** A client's number within its group. */
    public int rank(int client) {
        return client - firsts[place(client)];
    }

    /** How many clients run sessions. */
    public int active() {
        return (int) sum(group -> group.active() ? 1 : 0);
    }

    /** Adds up a figure of its group for every client. */
    public double sum(ToDoubleFunction<Group> figure) {
        return IntStream.range(0, profile.groups().size())
                .mapToDouble(
                        i -> size(i) * figure.applyAsDouble(profile.groups().get(i)))
                .sum();
    }

    /** A client's place in {@link #listenersFirst}. */
    public int turn(int client) {
        boolean early = group(client).connectsFirst();
        int before = rank(client);
        for (int place = 0; place < profile.groups().size(); place++) {
            boolean otherEarly = profile.groups().get(place).connectsFirst();
            before += (otherEarly == early ? place < place(client) : otherEarly) ? size(place) : 0;
        }
        return before;
    }

    /** Whether a stage drops a client. It takes an exact share of those that it names, evenly spread among them. */
    public boolean drops(LoadStage stage, int client) {
        double share = stage.drop() == null ? 0 : stage.drop().share();
        return (stage.group() == null || group(client).name().equalsIgnoreCase(stage.group()))
                && Math.round((rank(client) + 1) * share) > Math.round(rank(client) * share);
    }

    /** The clients in the order in which they connect. */
    public IntStream listenersFirst() {
        return IntStream.concat(
                IntStream.range(0, clients()).filter(client -> group(client).connectsFirst()),
                IntStream.range(0, clients()).filter(client -> !group(client).connectsFirst()));
    }
}
