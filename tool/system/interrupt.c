#include "tool/system/interrupt.h"

#include "base/text.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

static const int held_signals[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGPIPE, SIGXFSZ};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static unsigned holds;
static struct sigaction usual_actions[COUNT_OF(held_signals)];
static atomic_int arrived;
static atomic_int wakeup = -1;

static void wake(void) {
    const uint64_t one = 1;
    if (wakeup >= 0 && write(wakeup, &one, sizeof one) < 0)
        return; /* then it is readable already */
}

static void record(int number) {
    int saved = errno;
    int none = 0;
    atomic_compare_exchange_strong(&arrived, &none, number);
    wake();
    errno = saved;
}

/* Without SA_RESTART, so that a write to a stalled pipe gives up. */
static void catch_signals(void) {
    const struct sigaction recording = {.sa_handler = record};
    for (size_t i = 0; i < COUNT_OF(held_signals); i++)
        if (sigaction(held_signals[i], NULL, &usual_actions[i]) == 0 &&
            usual_actions[i].sa_handler != SIG_IGN)
            sigaction(held_signals[i], &recording, NULL);
}

void interrupt_hold(void) {
    pthread_mutex_lock(&lock);
    if (holds++ == 0)
        catch_signals();
    pthread_mutex_unlock(&lock);
}

void interrupt_release(void) {
    pthread_mutex_lock(&lock);
    if (--holds == 0) {
        for (size_t i = 0; i < COUNT_OF(held_signals); i++)
            sigaction(held_signals[i], &usual_actions[i], NULL);
        if (arrived) {
            raise(arrived);
            _exit(128 + arrived); /* the first process of a container survives its own signal */
        }
    }
    pthread_mutex_unlock(&lock);
}

int interrupt_pending(void) {
    return arrived;
}

int interrupt_descriptor(void) {
    pthread_mutex_lock(&lock);
    if (wakeup < 0)
        wakeup = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    pthread_mutex_unlock(&lock);
    if (arrived)
        wake();
    return wakeup;
}
