/* Preloaded into Mosquitto, this spins until the process has used 15 % more CPU time than its own work took. */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <sys/epoll.h>
#include <time.h>

static double cpu_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec + now.tv_nsec / 1e9;
}

int epoll_wait(int poll, struct epoll_event *events, int most, int timeout) {
    static int (*real)(int, struct epoll_event *, int, int);
    static double spun;
    static unsigned calls;
    if (!real) {
        real = dlsym(RTLD_NEXT, "epoll_wait");
    }
    /* Reading the clock costs time too, so it is done seldom. */
    if (++calls % 8 == 0) {
        double start = cpu_seconds(), now = start;
        while (spun + now - start < 0.15 * (start - spun)) {
            now = cpu_seconds();
        }
        spun += now - start;
    }
    return real(poll, events, most, timeout);
}
