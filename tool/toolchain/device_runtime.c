#include "tool/toolchain/device_runtime.h"

#include "tool/system/process.h"
#include "tool/toolchain/plan.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static const char *runtime_in(Arena *arena, const char *folder) {
    const char *path = arena_format(arena, "%s/libcudadevrt.a", folder);
    return access(path, R_OK) ? NULL : path;
}

static const char *runtime_near(Arena *arena, const char *bin) {
    const char *path = runtime_in(arena, arena_format(arena, "%s/../lib64", bin));
    return path ? path : runtime_in(arena, arena_format(arena, "%s/../lib", bin));
}

/* The programs in `bin` may be scripts that stand far from their toolkit. Its nvcc knows where that is.
 * No other nvcc is asked, since nvlink refuses the runtime of a later release. */
static const char *runtime_of_nvcc(Arena *arena, const char *bin, double time_limit) {
    Words command = WORDS(arena_format(arena, "%s/nvcc", bin), "--dryrun", "-E", "-x", "cu", "/dev/null");
    ProcessResult dry_run = process_capture(arena, command, time_limit);
    if (dry_run.end != PROCESS_EXITED)
        return NULL;
    Plan plan = plan_of_nvcc(arena, dry_run.output.data);
    const char *path = NULL;
    for_each_item (setting, &plan.settings) {
        const char *libraries = after_prefix(*setting, "LIBRARIES=");
        for (Words word = words_split(arena, libraries ? libraries : ""); *word && !path; word++)
            if (after_prefix(*word, "-L"))
                path = runtime_in(arena, *word + strlen("-L"));
    }
    return path;
}

static const char *runtime_on_library_path(Arena *arena) {
    const char *folders = getenv("LIBRARY_PATH"), *path = NULL;
    for (char *rest = folders ? arena_format(arena, "%s", folders) : NULL; rest && !path;)
        path = runtime_in(arena, strsep(&rest, ":"));
    return path;
}

const char *device_runtime_find(Arena *arena, const char *nvlink, double time_limit) {
    char bin[PATH_MAX];
    if (!realpath(nvlink, bin))
        return NULL;
    *strrchr(bin, '/') = '\0';
    const char *path = runtime_near(arena, bin);
    if (!path)
        path = runtime_of_nvcc(arena, bin, time_limit);
    return path ? path : runtime_on_library_path(arena);
}

bool device_runtime_was_missed(const Transcript *transcript) {
    return transcript_find(transcript, "Undefined reference to 'cuda") ||
           transcript_find(transcript, "Undefined reference to '__cuda");
}
