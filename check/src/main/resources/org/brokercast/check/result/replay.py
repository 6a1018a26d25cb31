#!/usr/bin/env python3
"""Shows one fault of an MQTT broker, over plain TCP and without a login. Usage: python3 SCRIPT [HOST [PORT]]

It exits with 1 if the broker answers as it did when the fault was found, and with 0 if it answers otherwise.
"""
import secrets, select, socket, sys, time

EXPECTED = ${expected}
CAME = ${came}
MQTT_5, COMPARE_PROPERTIES, SOMETHING_IS_MISSING = ${v5}, ${properties}, ${missing}
PACKETS = [  # seconds, connection, event, packet, its bytes
${packets}
]

ADDRESS = ((sys.argv[1:2] or ["127.0.0.1"])[0], int((sys.argv[2:3] or [1883])[0]))
RUN = secrets.token_hex(4).encode()  # keeps this run's topics and client ids apart from any other's
CLOSED = b"\0\0"
sockets, unread, inbox, ids = {}, {}, {}, {}


def varint(data, at):
    """A variable byte integer, and the index after it."""
    end = next((i + 1 for i in range(at, len(data)) if data[i] < 128), len(data) + 1)
    return sum((byte & 127) << 7 * i for i, byte in enumerate(data[at:end])), end


def parse(packet):
    """What is compared of a packet, and the packet id that the broker chose."""
    kind, body = packet[0] >> 4, packet[varint(packet, 1)[1]:]
    if kind != 3:
        return {2: (2, body[:2]), 9: (9, body[-1:]), 4: (4, body[2:3] >= b"\x80")}.get(kind, (kind,)), None
    topic_end = 2 + int.from_bytes(body[:2], "big")
    id_end = topic_end + (2 if packet[0] & 6 else 0)
    payload = sum(varint(body, id_end)) if MQTT_5 else id_end
    return (3, packet[0], body[id_end if COMPARE_PROPERTIES else payload:]), body[topic_end:id_end]


def listen(seconds, done=lambda: False):
    end = time.monotonic() + seconds
    while not done() and time.monotonic() < end:
        ready = select.select(list(sockets.values()), [], [], min(0.01, seconds))[0]
        for name in [name for name in sockets if sockets[name] in ready]:
            try:
                data = sockets[name].recv(1 << 16)
            except ConnectionError:
                data = b""
            unread[name] += data
            while len(unread[name]) >= sum(varint(unread[name], 1)):
                size = sum(varint(unread[name], 1))
                inbox[name].append(unread[name][:size])
                unread[name] = unread[name][size:]
            if not data:
                inbox[name].append(CLOSED)
                sockets.pop(name).close()


def otherwise(difference):
    print(f"The broker answered otherwise, so the fault did not show: {difference}.")
    sys.exit(0)


def expect(name, recorded, text, seconds):
    """Takes the next packet of the recorded one's type from a connection."""
    alike = lambda: [packet for packet in inbox[name] if packet[0] >> 4 == recorded[0] >> 4]
    listen(seconds, alike)
    if not alike() or parse(alike()[0])[0] != parse(recorded)[0]:
        otherwise(f"in place of '{text}', {name} got {alike()[0].hex(' ')[:200] if alike() else 'nothing'}")
    ids[name[0], parse(recorded)[1]] = parse(alike()[0])[1]
    inbox[name].remove(alike()[0])


before, write = 0, b""
for index, (seconds, name, event, text, data) in enumerate(PACKETS):
    packet = bytes.fromhex(data).replace(b"${run}", RUN)
    following = PACKETS[min(index + 1, len(PACKETS) - 1)][2]
    if event in ("gets", "is closed"):
        if not text.startswith(("DISCONNECT", "PINGRESP")):  # a broker may close without a DISCONNECT
            expect(name, packet or CLOSED, text or event, seconds - before + (1 if following == "end" else 7))
    elif event == "restart":
        input("Stop the broker cleanly, start it again, and press Enter.")
    else:
        listen(max(seconds - before, 0.02) if event in ("sends", "closes", "end") else seconds - before)
        if name and name not in inbox:
            sockets[name], unread[name], inbox[name] = socket.create_connection(ADDRESS), b"", []
            sockets[name].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if packet[:1] in (b"\x40", b"\x50", b"\x70"):  # an acknowledgement takes the id that the broker chose this time
            packet = packet[:2] + ids.get((name[0], packet[2:4]), packet[2:4]) + packet[4:]
        write += packet
        if name in sockets and event == "closes":
            sockets.pop(name).close()
        elif name in sockets and following != "and":
            sockets[name].sendall(write)
        write = write if following == "and" else b""
    if event != "end":
        print(f"{name:2} {event} {text}".rstrip())
    before = seconds

extra = [(name, packet) for name in inbox for packet in inbox[name] if packet[0] >> 4 not in (13, 14)]
if SOMETHING_IS_MISSING and extra:
    name, packet = extra[0]
    otherwise(f"{name} was closed" if packet == CLOSED else f"{name} also got {packet.hex(' ')[:200]}")
print(f"\nThe fault shows.\nExpected: {EXPECTED}.\nCame:     {CAME}.")
sys.exit(1)
