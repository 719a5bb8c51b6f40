#include "toolchain/device_runtime.h"

#include "system/process.h"
#include "toolchain/plan.h"

#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

static bool add_folder_near(Arena *arena, Strings *arguments, const char *bin) {
    for (Words folder = WORDS("lib64", "lib"); *folder; folder++) {
        if (!access(arena_format(arena, "%s/../%s/libcudadevrt.a", bin, *folder), F_OK)) {
            VECTOR_PUSH(arena, arguments, arena_format(arena, "-L%s/../%s", bin, *folder));
            return true;
        }
    }
    return false;
}

/* The programs in `bin` may be scripts that stand far from their toolkit. Its nvcc knows where that is.
 * No other nvcc is asked, since nvlink refuses the runtime of a later release. */
static void add_folders_of_nvcc(Arena *arena, Strings *arguments, const char *bin, double time_limit) {
    Words command = WORDS(arena_format(arena, "%s/nvcc", bin), "--dryrun", "-E", "-x", "cu", "/dev/null");
    ProcessResult dry_run = process_run(arena, &(ProcessRequest){.arguments = command,
                                                                 .input = "/dev/null",
                                                                 .captured = CAPTURE_BOTH,
                                                                 .time_limit = time_limit});
    if (dry_run.end != PROCESS_EXITED)
        return;
    Plan plan = plan_of_nvcc(arena, dry_run.output.data);
    for_each_item (setting, &plan.settings) {
        const char *libraries = after_prefix(*setting, "LIBRARIES=");
        for (Words word = words_split(arena, libraries ? libraries : ""); *word; word++)
            if (after_prefix(*word, "-L"))
                VECTOR_PUSH(arena, arguments, *word);
    }
}

void device_runtime_offer(Arena *arena, Strings *arguments, const char *nvlink, double time_limit) {
    char bin[PATH_MAX];
    if (!realpath(nvlink, bin))
        return;
    *strrchr(bin, '/') = '\0';
    if (!add_folder_near(arena, arguments, bin))
        add_folders_of_nvcc(arena, arguments, bin, time_limit);
    VECTOR_PUSH(arena, arguments, "-lcudadevrt");
}
