package org.brokercast.engine.broker.process;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.brokercast.engine.cap.Accounts;

/** The TCP ports on which some processes listen. Only Linux tells. */
public final class ListeningPorts {
    private static final int ADDRESS = 1;
    private static final int STATE = 3;
    private static final int INODE = 9;
    private static final String LISTENING = "0A";

    /** 127.x.x.x, the same within IPv6, and ::1, as a little-endian kernel writes them. */
    private static final Pattern LOOPBACK = Pattern.compile("((0{16}FFFF0000)?\\w{6}7F|0{24}01000000):\\w+");

    private ListeningPorts() {}

    static List<Integer> beyondLoopback(List<Long> pids) {
        return addresses(pids).stream()
                .filter(address -> !isLoopback(address))
                .map(address -> Integer.parseInt(address.substring(address.indexOf(':') + 1), 16))
                .distinct()
                .sorted()
                .toList();
    }

    public static boolean isLoopback(String address) {
        return LOOPBACK.matcher(address).matches();
    }

    /** Each is an address and a port, in hexadecimal. */
    public static List<String> addresses(List<Long> pids) {
        return pids.stream()
                .flatMap(pid -> {
                    Set<String> own = openFiles(pid);
                    return Stream.of("net/tcp", "net/tcp6")
                            .flatMap(table -> Accounts.processFile(pid, table).stream())
                            .map(line -> line.strip().split(" +", -1))
                            .filter(socket ->
                                    socket[STATE].equals(LISTENING) && own.contains("socket:[" + socket[INODE] + "]"));
                })
                .map(socket -> socket[ADDRESS])
                .toList();
    }

    private static Set<String> openFiles(long pid) {
        return Stream.of(Objects.requireNonNullElse(new File("/proc/" + pid + "/fd").listFiles(), new File[0]))
                .map(ListeningPorts::targetOf)
                .collect(Collectors.toSet());
    }

    private static String targetOf(File descriptor) {
        try {
            return Files.readSymbolicLink(descriptor.toPath()).toString();
        } catch (IOException closedMeanwhile) {
            return "";
        }
    }
}
