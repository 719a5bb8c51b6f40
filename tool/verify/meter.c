#include "tool/verify/meter.h"

#include "tool/system/file.h"

#include <errno.h>
#include <ptxrw.h>
#include <sys/stat.h>

/* By its contents, since CI installs it anew for each run. Reading them takes longer than a small module, so
 * the digest is kept too, under what a change to the file would change. */
static bool digest_program(Arena *scratch, Cache *cache, const char *path, Digest *digest) {
    struct stat file;
    if (stat(path, &file))
        return false;
    int64_t marks[] = {(int64_t)file.st_dev, (int64_t)file.st_ino, file.st_size,        file.st_mtim.tv_sec,
                       file.st_mtim.tv_nsec, file.st_ctim.tv_sec,  file.st_ctim.tv_nsec};
    Digest key = {0};
    digest_add(&key, (Text){(const char *)marks, sizeof marks});
    Text bytes;
    if (cache_get(scratch, cache, key, &bytes) && bytes.length == sizeof *digest) {
        memcpy(digest, bytes.data, sizeof *digest);
        return true;
    }
    if (file_read(scratch, path, PTRDIFF_MAX, &bytes))
        return false;
    digest_add(digest, bytes);
    /* A second change within the same tick of the clock would leave the marks as they are. */
    if (time(NULL) - file.st_ctime > 2)
        cache_put(scratch, cache, key, (Text){(const char *)digest, sizeof *digest});
    return true;
}

Meter *meter_new(Arena *arena, Ptxas *ptxas, unsigned jobs, Cache *cache) {
    Meter *meter = ARENA_NEW(arena, Meter);
    *meter = (Meter){.ptxas = ptxas, .jobs = jobs};
    sem_init(&meter->idle_cores, 0, jobs);
    Arena *scratch = arena_child(arena);
    if (cache && digest_program(scratch, cache, ptxas->path, &meter->identity)) {
        meter->cache = cache;
        digest_add(&meter->identity, text_of(ptxas->release)); /* which sees through a script */
        digest_add(&meter->identity, text_of(ptxrw_version()));
    }
    arena_release(scratch);
    return meter;
}

Digest meter_seed(Arena *scratch, const Meter *meter, const AssemblyRequest *request) {
    Digest seed = meter->identity;
    digest_add(&seed,
               text_of(arena_format(scratch, "%s %d %d %d %d %d %zu", target_name(request->architecture).text,
                                    request->may_lift, request->front_end_only, request->relocatable,
                                    request->may_relocate, request->debug, request->argument_count)));
    for (size_t i = 0; i < request->argument_count; i++)
        digest_add(&seed, text_of(request->arguments[i]));
    return seed;
}

bool meter_with_core(Meter *meter, Arena *arena, void (*work)(void *), void *context) {
    while (sem_wait(&meter->idle_cores) && errno == EINTR)
        continue;
    bool fitted = arena_try(arena, work, context);
    sem_post(&meter->idle_cores);
    return fitted;
}

typedef struct {
    Arena *arena;
    Ptxas *ptxas;
    const AssemblyRequest *request;
    Assembly assembly;
} Run;

static void assemble(void *context) {
    Run *run = context;
    run->assembly = ptxas_assemble(run->arena, run->ptxas, run->request);
}

Assembly meter_assemble(Arena *arena, Meter *meter, const AssemblyRequest *request) {
    Run run = {.arena = arena, .ptxas = meter->ptxas, .request = request};
    if (!meter_with_core(meter, arena, assemble, &run))
        arena_fail(arena);
    return run.assembly;
}
