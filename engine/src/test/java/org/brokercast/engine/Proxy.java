package org.brokercast.engine;

import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import org.brokercast.engine.mqtt.Endpoint;

/** Stands before a real broker, and delays, drops, doubles or changes packets. */
public final class Proxy implements AutoCloseable {
    public static final int CONNECT = 1;
    public static final int CONNACK = 2;
    public static final int PUBLISH = 3;
    public static final int SUBSCRIBE = 8;
    public static final int PINGREQ = 12;

    private final ServerSocket listener;
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final AtomicInteger connections = new AtomicInteger();
    private final Set<String> clientIds = ConcurrentHashMap.newKeySet();
    private volatile Fault fault = packet -> 0;
    private volatile Fault upstream = packet -> 0;
    private volatile Function<Packet, byte[]> replacement = Packet::bytes;

    /** Says for how many ms a packet is held back, or {@link #DROP}, or {@link #TWICE}. It may change the packet's bytes. */
    public interface Fault {
        long DROP = -1;
        long TWICE = -2;

        long delayMs(Packet packet);
    }

    /**
     * A packet on its way.
     *
     * @param connection its connection's rank, since the fault was set
     * @param echo whether it carries the message that this connection published last
     */
    public record Packet(int connection, byte[] bytes, boolean echo) {
        public int type() {
            return (bytes[0] & 0xFF) >> 4;
        }
    }

    public Proxy(Endpoint broker) throws IOException {
        this(broker, 0);
    }

    /** Listens on a given port. */
    public Proxy(Endpoint broker, int port) throws IOException {
        listener = new ServerSocket(port, 200, InetAddress.getLoopbackAddress());
        spawn(() -> {
            while (true) {
                relay(listener.accept(), new Socket(broker.host(), broker.port()));
            }
        });
    }

    public String url() {
        return "mqtt://127.0.0.1:" + listener.getLocalPort();
    }

    public void inject(Fault next) {
        connections.set(0);
        fault = next;
    }

    /** Lets a fault change or drop the packets that clients send. */
    public void tamper(Fault next) {
        upstream = next;
    }

    /** Lets a fault put other bytes, of any length, in the place of a packet that the broker sends. */
    public void replace(Function<Packet, byte[]> next) {
        replacement = next;
    }

    /** The ids of all clients that have connected. */
    public Set<String> clientIds() {
        return clientIds;
    }

    private void relay(Socket client, Socket broker) throws IOException {
        int rank = connections.getAndIncrement();
        for (Socket socket : List.of(client, broker)) {
            socket.setTcpNoDelay(true);
            sockets.add(socket);
        }
        AtomicLong published = new AtomicLong();
        ScheduledExecutorService later = Executors.newSingleThreadScheduledExecutor();
        spawn(() -> {
            try (broker) {
                byte[] packet = read(client);
                clientIds.add(
                        new String(packet, StandardCharsets.ISO_8859_1).replaceAll("(?s).*?(bc[0-9a-z]{8,}).*", "$1"));
                for (; ; packet = read(client)) {
                    if ((packet[0] & 0xFF) >> 4 == PUBLISH) {
                        published.set(tail(packet));
                    }
                    if (upstream.delayMs(new Packet(rank, packet, false)) != Fault.DROP) {
                        broker.getOutputStream().write(packet);
                    }
                }
            }
        });
        spawn(() -> {
            try (client) {
                while (true) {
                    byte[] bytes = replacement.apply(new Packet(rank, read(broker), false));
                    long delayMs = fault.delayMs(new Packet(rank, bytes, tail(bytes) == published.get()));
                    if (delayMs == Fault.TWICE) {
                        later.schedule(() -> write(client, bytes), 0, TimeUnit.MILLISECONDS);
                    }
                    if (delayMs != Fault.DROP) {
                        later.schedule(() -> write(client, bytes), delayMs, TimeUnit.MILLISECONDS);
                    }
                }
            } finally {
                later.shutdownNow();
            }
        });
    }

    private static int write(Socket socket, byte[] bytes) throws IOException {
        socket.getOutputStream().write(bytes);
        return bytes.length;
    }

    private static long tail(byte[] packet) {
        return Arrays.hashCode(Arrays.copyOfRange(packet, Math.max(0, packet.length - 12), packet.length));
    }

    private static byte[] read(Socket socket) throws IOException {
        DataInputStream in = new DataInputStream(socket.getInputStream());
        ByteArrayOutputStream packet = new ByteArrayOutputStream();
        packet.write(in.readUnsignedByte());
        int length = 0;
        int digit = 0x80;
        for (int shift = 0; digit >= 0x80; shift += 7) {
            digit = in.readUnsignedByte();
            packet.write(digit);
            length |= (digit & 0x7F) << shift;
        }
        packet.write(in.readNBytes(length));
        return packet.toByteArray();
    }

    /** Each task ends by an exception when its socket closes. */
    private static void spawn(Callable<Void> task) {
        Thread thread = new Thread(new FutureTask<>(task));
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        listener.close();
        for (Socket socket : sockets) {
            socket.close();
        }
    }
}
