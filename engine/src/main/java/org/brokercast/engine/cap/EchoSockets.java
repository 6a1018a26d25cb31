package org.brokercast.engine.cap;

import java.io.Closeable;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.function.Uncheck;

/** Pairs of loopback sockets, of which one end echoes what the other sends. One thread may send while another echoes. */
final class EchoSockets implements Closeable {
    private static final long MOST_WAIT_MS = 500;

    private final Selector selector = Selector.open();
    private final List<SocketChannel> senders = new ArrayList<>();
    private final List<Closeable> open = new ArrayList<>(List.of(selector));
    private final ByteBuffer sent;
    private final ByteBuffer echoed;
    private final int messageBytes;
    private int next;

    EchoSockets(int pairs, int messageBytes) throws IOException {
        this.messageBytes = messageBytes;
        this.sent = ByteBuffer.allocateDirect(4 * messageBytes);
        this.echoed = ByteBuffer.allocateDirect(4 * messageBytes);
        try (ServerSocketChannel server =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            for (int i = 0; i < pairs; i++) {
                senders.add(prepare(SocketChannel.open(server.getLocalAddress())));
                prepare(server.accept()).register(selector, SelectionKey.OP_READ);
            }
        } catch (IOException e) {
            close();
            throw e;
        }
    }

    private SocketChannel prepare(SocketChannel socket) throws IOException {
        open.add(socket);
        socket.setOption(StandardSocketOptions.TCP_NODELAY, true).configureBlocking(false);
        return socket;
    }

    /** Sends on the next pair, after taking that pair's last echo off it. */
    void send() throws IOException {
        next = (next + 1) % senders.size();
        senders.get(next).read(sent.clear());
        senders.get(next).write(sent.clear().limit(messageBytes));
    }

    /** Sleeps until a message comes, and says whether one did. */
    boolean awaitAndEcho() throws IOException {
        return selector.select(this::echo, MOST_WAIT_MS) > 0;
    }

    void echoNow() throws IOException {
        selector.selectNow(this::echo);
    }

    private void echo(SelectionKey key) {
        SocketChannel receiver = (SocketChannel) key.channel();
        Uncheck.run(() -> {
            receiver.read(echoed.clear());
            receiver.write(echoed.flip());
        });
    }

    @Override
    public void close() {
        open.forEach(IOUtils::closeQuietly);
    }
}
