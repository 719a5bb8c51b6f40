#include "tool/system/parallel.h"

#include "tool/system/interrupt.h"

#include <pthread.h>
#include <sched.h>
#include <stdbool.h>
#include <stdlib.h>

typedef struct {
    ParallelStep *work, *finish;
    void *context;
    size_t count;
    pthread_mutex_t lock; /* over the rest */
    size_t started, finished;
    bool *worked;
    bool someone_finishes;
} Loop;

/* Whichever thread finds the next index ready finishes it, so no thread ever waits for another. */
static void finish_ready(Loop *loop) {
    if (!loop->finish || loop->someone_finishes)
        return;
    loop->someone_finishes = true;
    while (loop->finished < loop->count && loop->worked[loop->finished]) {
        size_t index = loop->finished++;
        pthread_mutex_unlock(&loop->lock);
        loop->finish(loop->context, index);
        pthread_mutex_lock(&loop->lock);
    }
    loop->someone_finishes = false;
}

static void *take_turns(void *argument) {
    Loop *loop = argument;
    pthread_mutex_lock(&loop->lock);
    while (loop->started < loop->count && !interrupt_pending()) {
        size_t index = loop->started++;
        pthread_mutex_unlock(&loop->lock);
        loop->work(loop->context, index);
        pthread_mutex_lock(&loop->lock);
        loop->worked[index] = true;
        finish_ready(loop);
    }
    pthread_mutex_unlock(&loop->lock);
    return NULL;
}

/* False if there is no memory for it. Threads that cannot be started are done without. */
static bool run_on_threads(Loop *loop, size_t helpers) {
    pthread_t *threads = calloc(helpers, sizeof *threads);
    loop->worked = calloc(loop->count, sizeof *loop->worked);
    bool possible = threads && loop->worked;
    if (possible) {
        size_t running = 0;
        while (running < helpers && pthread_create(&threads[running], NULL, take_turns, loop) == 0)
            running++;
        take_turns(loop);
        while (running)
            pthread_join(threads[--running], NULL);
    }
    free(loop->worked);
    free(threads);
    return possible;
}

void parallel_for(size_t count, unsigned jobs, ParallelStep *work, ParallelStep *finish, void *context) {
    Loop loop = {.work = work,
                 .finish = finish,
                 .context = context,
                 .count = count,
                 .lock = PTHREAD_MUTEX_INITIALIZER};
    size_t threads = jobs < count ? jobs : count;
    if (threads > 1 && run_on_threads(&loop, threads - 1))
        return;
    for (size_t index = 0; index < count && !interrupt_pending(); index++) {
        work(context, index);
        if (finish)
            finish(context, index);
    }
}

unsigned parallel_available_cores(void) {
    cpu_set_t cores;
    return sched_getaffinity(0, sizeof cores, &cores) == 0 ? (unsigned)CPU_COUNT(&cores) : 1;
}
