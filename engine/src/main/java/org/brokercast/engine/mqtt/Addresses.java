package org.brokercast.engine.mqtt;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.UnknownHostException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.brokercast.model.MachineException;

/** The addresses of a broker's host, which clients take in turn, as those of a cluster do. Any thread may use it. */
final class Addresses {
    /** How long Java keeps the answer to a look-up. */
    static final Duration LIFE = Duration.ofSeconds(30);

    private static final int CONNECTING_MS = 3000;

    private final Endpoint endpoint;
    private final Resolver resolver;
    private final Executor pool;
    private final AtomicInteger turn = new AtomicInteger();
    private volatile Found found;

    /** Looks a host up. */
    interface Resolver {
        InetAddress[] resolve(String host) throws UnknownHostException;
    }

    private record Found(List<InetSocketAddress> used, List<InetSocketAddress> leftOut) {}

    Addresses(Endpoint endpoint, Resolver resolver, Executor pool) {
        this.endpoint = endpoint;
        this.resolver = resolver;
        this.pool = pool;
        try {
            found = lookUp();
        } catch (UnknownHostException e) {
            throw new MachineException("The host of " + endpoint + " is unknown. Check its spelling.", e);
        }
    }

    /** A device would go on to the next address where one does not answer, so such an address gets no clients. */
    private Found lookUp() throws UnknownHostException {
        InetAddress[] resolved = resolver.resolve(endpoint.host());
        // A node's IPv4 and IPv6 addresses are one node.
        List<InetSocketAddress> all = Stream.of(resolved)
                .filter(address -> address.getAddress().length == resolved[0].getAddress().length)
                .map(address -> new InetSocketAddress(address, endpoint.port()))
                .toList();
        if (all.size() == 1) {
            return new Found(all, List.of());
        }
        List<CompletableFuture<Boolean>> answers = all.stream()
                .map(address -> CompletableFuture.supplyAsync(() -> accepts(address), pool))
                .toList();
        List<InetSocketAddress> silent = all.stream()
                .filter(address -> !answers.get(all.indexOf(address)).join())
                .toList();
        return silent.size() == all.size()
                ? new Found(all, List.of())
                : new Found(
                        all.stream()
                                .filter(address -> !silent.contains(address))
                                .toList(),
                        silent);
    }

    private static boolean accepts(InetSocketAddress address) {
        try (Socket socket = new Socket()) {
            socket.connect(address, CONNECTING_MS);
            return true;
        } catch (IOException e) {
            return false;
        }
    }

    /** Looks the host up again, which blocks. Where that fails, the addresses stay as they were. */
    void renew() {
        try {
            found = lookUp();
        } catch (UnknownHostException forNow) {
            return;
        }
    }

    InetSocketAddress first() {
        return found.used.get(0);
    }

    InetSocketAddress next() {
        List<InetSocketAddress> used = found.used;
        return used.get(Math.floorMod(turn.getAndIncrement(), used.size()));
    }

    /** Those that accepted no connection, while others did. */
    List<String> leftOut() {
        return found.leftOut.stream()
                .map(address -> address.getAddress().getHostAddress())
                .toList();
    }
}
