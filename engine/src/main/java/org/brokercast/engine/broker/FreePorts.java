package org.brokercast.engine.broker;

import java.io.IOException;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.util.concurrent.ThreadLocalRandom;
import org.brokercast.model.MachineException;

/**
 * Finds ports of the loopback address for brokers, which may take many seconds to open them. The kernel's own choice would not stay
 * free for so long, since it gives the same ports to outgoing connections and to the next broker. These lie below its range, and
 * are taken in turn.
 */
final class FreePorts {
    private static final int FIRST = 12_000;
    private static final int COUNT = 18_000;

    /** Shares no factor with the count, and leaves room for a broker that also opens the ports next to its own. */
    private static final int STRIDE = 13;

    private static int turn = ThreadLocalRandom.current().nextInt(COUNT);

    private FreePorts() {}

    static synchronized int next() {
        for (int tried = 0; tried < COUNT; tried++) {
            turn = (turn + STRIDE) % COUNT;
            if (isFree(FIRST + turn)) {
                return FIRST + turn;
            }
        }
        throw new MachineException("No port from " + FIRST + " to " + (FIRST + COUNT - 1)
                + " is free on the loopback address. End the programs that hold them.");
    }

    private static boolean isFree(int port) {
        try (ServerSocket socket = new ServerSocket()) {
            socket.setReuseAddress(false);
            socket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return true;
        } catch (BindException e) {
            return false;
        } catch (IOException e) {
            throw new MachineException("Cannot find a free port on the loopback address: " + e.getMessage(), e);
        }
    }
}
