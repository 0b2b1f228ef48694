/* Preloaded into Redis: its wall clock is wrong by the nanoseconds in the file $CHAOS_CLOCK. */

#include <fcntl.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/select.h>
#include <time.h>

static const volatile int64_t *error;

__attribute__((constructor)) static void map_error(void) {
    error = mmap(NULL, sizeof *error, PROT_READ, MAP_SHARED, open(getenv("CHAOS_CLOCK"), O_RDONLY), 0);
}

int gettimeofday(struct timeval *told, void *zone) {
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    int64_t microseconds = now.tv_sec * 1000000LL + (now.tv_nsec + (error ? *error : 0)) / 1000;
    told->tv_sec = microseconds / 1000000;
    told->tv_usec = microseconds % 1000000;
    return 0;
}
