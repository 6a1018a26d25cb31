package org.brokercast.engine.mqtt;

import io.netty.channel.Channel;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.kqueue.KQueue;
import io.netty.channel.kqueue.KQueueEventLoopGroup;
import io.netty.channel.kqueue.KQueueSocketChannel;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import java.util.concurrent.ThreadFactory;

/** Netty's transports. NIO is the last resort: its timers fire on whole milliseconds, which sends operations in bunches. */
enum SocketKind {
    EPOLL,
    KQUEUE,
    NIO;

    static final SocketKind BEST = Epoll.isAvailable() ? EPOLL : KQueue.isAvailable() ? KQUEUE : NIO;

    Class<? extends Channel> channel() {
        return switch (this) {
            case EPOLL -> EpollSocketChannel.class;
            case KQUEUE -> KQueueSocketChannel.class;
            case NIO -> NioSocketChannel.class;
        };
    }

    EventLoopGroup newLoops(int count, ThreadFactory threads) {
        return switch (this) {
            case EPOLL -> new EpollEventLoopGroup(count, threads);
            case KQUEUE -> new KQueueEventLoopGroup(count, threads);
            case NIO -> new NioEventLoopGroup(count, threads);
        };
    }
}
