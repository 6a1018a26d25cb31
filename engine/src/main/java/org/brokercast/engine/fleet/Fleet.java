package org.brokercast.engine.fleet;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.mqtt.Login;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.mqtt.Secret;
import org.brokercast.model.InputException;
import org.brokercast.model.Setting;
import org.brokercast.model.workload.ClientSetup;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Identity;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Template;
import org.jspecify.annotations.Nullable;

/** Gives each client of a profile its id, login, certificate and will. Any thread may use it. */
public final class Fleet {
    private final Profile profile;
    private final Access access;
    private final List<Passwords> passwords;

    /** Where a group's logins come from: a list to take in order, or a password for each user name or for all. */
    private record Passwords(
            List<Login> logins,
            Map<String, Login> byName,
            @Nullable String common,
            @Nullable Secret ofKeys) {}

    /** Reads the files of logins and passwords. */
    public Fleet(Profile profile, Access access) {
        this.profile = profile;
        this.access = access;
        this.passwords = profile.groups().stream().map(this::passwordsOf).toList();
    }

    private Passwords passwordsOf(Group group) {
        Identity identity = group.setup().identity();
        String common = identity.passwordFile() == null ? null : Login.readPassword(Path.of(identity.passwordFile()));
        if (identity.passwordEnv() != null) {
            common = System.getenv(identity.passwordEnv());
            InputException.require(
                    common != null,
                    "The environment variable for the password of '" + group.name()
                            + "' is not set. Give its name, without a $, and export it.");
        }
        List<Login> logins = identity.logins() != null
                ? Login.readPairs(Path.of(identity.logins()))
                : common == null ? access.logins() : List.of();
        if (sentBy(profile, group).anyMatch(stream -> stream.topic().text().contains("{username}"))) {
            InputException.require(
                    !logins.isEmpty(),
                    "The topic of '" + group.name()
                            + "' has a {username}, but the group has no login. Give it identity: {logins: FILE}.");
            InputException.require(
                    logins.stream().allMatch(login -> login.username().matches("[^+#/{}]*")),
                    "A user name of '" + group.name()
                            + "' holds one of + # / { }, so it cannot be a level of a topic. Use {client} there.");
        }
        return new Passwords(
                logins,
                logins.stream().collect(Collectors.toMap(Login::username, login -> login, (first, later) -> first)),
                common,
                Secret.read(
                        identity.keyPasswordEnv(),
                        identity.keyPasswordFile() == null ? null : Path.of(identity.keyPasswordFile()),
                        "key's password of '" + group.name() + "'",
                        System.getenv()));
    }

    /** Refuses what these clients cannot do in a protocol or with a driver. */
    public void check(Protocol protocol, Driver driver, Endpoint endpoint) {
        for (Group group : profile.groups()) {
            boolean needsFive = sentBy(profile, group)
                    .map(MessageStream::message)
                    .anyMatch(message -> message.aliased()
                            || message.expiry() != null
                            || !message.properties().isEmpty());
            InputException.require(
                    protocol == Protocol.V5 || !needsFive,
                    "The expiry, userProperties and topicAlias of '" + group.name()
                            + "' need MQTT 5. Leave them out, or use " + Setting.PROTOCOL.at("5") + ".");
            InputException.require(
                    driver == Driver.NETTY
                            || !(needsFive
                                    || sentBy(profile, group)
                                            .anyMatch(stream -> stream.message().retained())
                                    || group.setup().connection().will() != null),
                    "Wills, retained messages, user properties and topic aliases need Brokercast's own client. Leave out "
                            + Setting.CLIENT.at("paho") + ".");
            InputException.require(
                    group.setup().identity().cert() == null || endpoint.scheme().secure(),
                    "The certificates of '" + group.name()
                            + "' are for TLS. Use an mqtts:// or wss:// URL, or leave them out.");
        }
        Roster smallest = Roster.ofLoad(profile, profile.leastClients());
        openKeys(smallest, IntStream.range(0, profile.groups().size()).map(smallest::first));
    }

    /** Opens the certificates of some clients, which would otherwise delay their first connect. */
    public void openKeys(Roster roster, IntStream clients) {
        clients.filter(client -> roster.group(client).setup().identity().cert() != null)
                .forEach(client -> access.open(Objects.requireNonNull(
                        device(roster, client, "#" + client, "").certificate())));
    }

    /** Refuses a roster in which a client lacks its password or certificate, or has another's id. */
    public void check(Roster roster) {
        Set<String> ids = new HashSet<>();
        for (int client = 0; client < roster.clients(); client++) {
            if (!roster.group(client).setup().identity().equals(Identity.NONE)) {
                Device device = device(roster, client, "#" + client, "");
                InputException.require(
                        ids.add(device.clientId()),
                        "Two clients would have the id '" + device.clientId()
                                + "', and take over each other's session. Give each group a clientId of its own, with {client} in it.");
                Device.Certificate files = device.certificate();
                if (files != null) {
                    for (Path file : List.of(files.cert(), Objects.requireNonNullElse(files.key(), files.cert()))) {
                        InputException.require(
                                Files.isReadable(file),
                                "Client " + device.rank() + " of '"
                                        + roster.group(client).name() + "' needs " + file
                                        + ", but it cannot be read. Check the template, or use fewer clients.");
                    }
                    access.open(files);
                }
            }
        }
    }

    /** The most clients, up to a limit, that all have their password and certificate. */
    public int mostClients(int limit) {
        int fine = profile.leastClients();
        for (int tooMany = limit + 1; tooMany - fine > 1; ) {
            int middle = (fine + tooMany) / 2;
            try {
                check(Roster.ofFleet(profile, middle));
                fine = middle;
            } catch (InputException lacking) {
                tooMany = middle;
            }
        }
        return fine;
    }

    /** What goes before every topic of a run. */
    public String stem(String runName) {
        return access.topicPrefix() + (profile.exactTopics() ? "" : runName + "/");
    }

    /** A client, which takes {@code madeUpId} unless the profile names it. */
    public Device device(Roster roster, int client, String madeUpId, String stem) {
        Group group = roster.group(client);
        ClientSetup setup = group.setup();
        Identity identity = setup.identity();
        int rank = roster.rank(client);
        String id = identity.clientId() == null
                ? access.clientIdPrefix() + madeUpId
                : new Template(identity.clientId()).fill(rank);
        Optional<Login> login = login(roster, client);
        Device named = new Device(rank, id, login, null, group.keepAliveSeconds(), null, 0);
        ConnectionHabits.Will will = setup.connection().will();
        Device.Certificate certificate = identity.cert() == null
                ? null
                : new Device.Certificate(
                        Path.of(named.fill(identity.cert())),
                        identity.key() == null ? null : Path.of(named.fill(identity.key())),
                        passwords.get(roster.place(client)).ofKeys);
        ConnectionHabits.Will filled = will == null ? null : will.filled(stem, named::fill);
        return named.withCertificate(certificate).withWill(filled);
    }

    private Optional<Login> login(Roster roster, int client) {
        Identity identity = roster.group(client).setup().identity();
        Passwords known = passwords.get(roster.place(client));
        if (identity.username() == null) {
            return identity.logins() == null
                    ? access.login(client)
                    : Optional.of(known.logins.get(roster.rank(client) % known.logins.size()));
        }
        String name = new Template(identity.expand("{username}")).fill(roster.rank(client));
        if (known.logins.isEmpty()) {
            return Optional.of(new Login(name, known.common));
        }
        if (!known.byName.containsKey(name)) {
            throw new InputException(Objects.requireNonNullElse(identity.logins(), "The broker's logins")
                    + ": there is no password for user '" + name + "', client " + roster.rank(client) + " of '"
                    + roster.group(client).name()
                    + "'. Add it, or use fewer clients. {client} counts from 0, and {client+1} from 1.");
        }
        return Optional.of(known.byName.get(name));
    }

    /** What a profile's clients would destroy of a broker's real devices, a sentence for each kind. */
    public static List<String> harms(Profile profile) {
        List<String> harms = new ArrayList<>();
        if (profile.groups().stream().anyMatch(group -> group.setup().identity().clientId() != null)) {
            harms.add(
                    "The profile chooses its client ids. Each takes over, and ends, any session of the same name on this broker.");
        }
        if (profile.exactTopics() && retains(profile)) {
            harms.add(
                    "The profile retains messages or wills on exactTopics. They replace what this broker holds there, and stay afterwards.");
        }
        return harms;
    }

    /** A group's streams, without its will. */
    static Stream<MessageStream> sentBy(Profile profile, Group group) {
        int place = profile.groups().indexOf(group);
        return profile.streams().stream().filter(stream -> stream.place() == place && !stream.will());
    }

    /** Whether any message or will is retained. */
    static boolean retains(Profile profile) {
        return profile.streams().stream().anyMatch(stream -> stream.message().retained());
    }

    static boolean retainsWill(Group group) {
        ConnectionHabits.Will will = group.setup().connection().will();
        return will != null && Boolean.TRUE.equals(will.retain());
    }
}
