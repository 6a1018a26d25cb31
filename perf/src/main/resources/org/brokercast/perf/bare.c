/* The least that a generator can do: QoS 1 publishes in MQTT 5 from one epoll loop, with no clock for each message.
 * Usage: bare PORT PUBLISHERS IN_FLIGHT SECONDS. After a second of warm-up, it prints the acknowledgements and the CPU seconds. */
#include <arpa/inet.h>
#include <netinet/tcp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/epoll.h>
#include <time.h>
#include <unistd.h>

enum { PAYLOAD = 64, TOPIC = 14, PACKET = 2 + 2 + TOPIC + 2 + 1 + PAYLOAD, MOST_IN_FLIGHT = 256, EVENTS = 64 };

struct publisher {
    int socket, unread, id;
    unsigned char packet[PACKET], in[8 * MOST_IN_FLIGHT];
};

static void check(int fine, const char *what) {
    if (!fine) {
        perror(what);
        exit(1);
    }
}

static double seconds(clockid_t clock) {
    struct timespec now;
    clock_gettime(clock, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

static void publish(struct publisher *p, int count) {
    static unsigned char out[PACKET * MOST_IN_FLIGHT];
    for (int i = 0; i < count; i++) {
        p->id = p->id % 65535 + 1;
        p->packet[4 + TOPIC] = p->id >> 8;
        p->packet[5 + TOPIC] = p->id;
        memcpy(out + i * PACKET, p->packet, PACKET);
    }
    check(count == 0 || write(p->socket, out, count * PACKET) == count * PACKET, "write");
}

static void join(struct publisher *p, int number, int port) {
    struct sockaddr_in broker = {.sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    unsigned char hello[] = {0x10, 13, 0, 4, 'M', 'Q', 'T', 'T', 5, 2, 0, 0, 0, 0, 0};
    int on = 1;
    p->socket = socket(AF_INET, SOCK_STREAM, 0);
    setsockopt(p->socket, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
    check(connect(p->socket, (struct sockaddr *) &broker, sizeof broker) == 0, "connect");
    check(write(p->socket, hello, sizeof hello) > 0 && read(p->socket, p->in, sizeof p->in) > 3 && p->in[3] == 0, "CONNACK");
    memcpy(p->packet, (unsigned char[]) {0x32, PACKET - 2, 0, TOPIC}, 4);
    sprintf((char *) p->packet + 4, "bare-bench/%03d", number % 1000);
}

/* Returns how many acknowledgements came. Each is shorter than 128 bytes. */
static int take(struct publisher *p) {
    int got = read(p->socket, p->in + p->unread, sizeof p->in - p->unread), at = 0, count = 0;
    check(got > 0, "read");
    for (p->unread += got; at + 2 <= p->unread && at + 2 + p->in[at + 1] <= p->unread; at += 2 + p->in[at + 1]) {
        check(p->in[at] == 0x40 && (p->in[at + 1] == 2 || p->in[at + 4] < 0x80), "PUBACK");
        count++;
    }
    memmove(p->in, p->in + at, p->unread -= at);
    return count;
}

int main(int count, char **arguments) {
    check(count == 5 && atoi(arguments[3]) <= MOST_IN_FLIGHT, "usage");
    int publishers = atoi(arguments[2]), poll = epoll_create1(0);
    struct publisher *all = calloc(publishers, sizeof *all);
    for (int i = 0; i < publishers; i++) {
        join(all + i, i, atoi(arguments[1]));
        epoll_ctl(poll, EPOLL_CTL_ADD, all[i].socket, &(struct epoll_event) {.events = EPOLLIN, .data.ptr = all + i});
        publish(all + i, atoi(arguments[3]));
    }
    for (int warm = 0; warm < 2; warm++) {
        double end = seconds(CLOCK_MONOTONIC) + (warm ? atof(arguments[4]) : 1), cpu = seconds(CLOCK_PROCESS_CPUTIME_ID);
        long acknowledged = 0;
        while (seconds(CLOCK_MONOTONIC) < end) {
            struct epoll_event events[EVENTS];
            for (int i = 0, ready = epoll_wait(poll, events, EVENTS, 100); i < ready; i++) {
                int more = take(events[i].data.ptr);
                publish(events[i].data.ptr, more);
                acknowledged += more;
            }
        }
        if (warm) {
            printf("%ld %f\n", acknowledged, seconds(CLOCK_PROCESS_CPUTIME_ID) - cpu);
        }
    }
    return 0;
}
