#include "tool/toolchain/ptxas.h"

#include "tool/system/file.h"
#include "tool/system/temporary.h"
#include "tool/toolchain/locate.h"

#include <errno.h>
#include <stdio.h>

/* What a question may take. A short limit on the work does not mean that a slow start is a fault. */
enum { LEAST_QUESTION_SECONDS = 3, QUESTION_SECONDS = 60 };

static const char lacks_architecture[] = "is not defined for option 'gpu-name'";

/* Refusals that say nothing about the module. The first that is found decides. */
static const struct {
    const char *phrase;
    AssemblyOutcome outcome;
} refusals[] = {
    {lacks_architecture, ASSEMBLY_UNSUPPORTED},
    {"Unsupported .version", ASSEMBLY_UNSUPPORTED},
    {"Unsupported .target", ASSEMBLY_UNSUPPORTED},
    {"32-Bit compilation is no longer supported", ASSEMBLY_UNSUPPORTED},
    {"32-Bit ABI (--machine 32", ASSEMBLY_UNSUPPORTED},
    {"Memory allocation failure", ASSEMBLY_NO_MEMORY},
    {"Unknown option", ASSEMBLY_MISUSED},
    {" for option '", ASSEMBLY_MISUSED},
    {"argument expected after", ASSEMBLY_MISUSED},
};

static ProcessResult ask(Arena *arena, const char *path, const char *option, double seconds) {
    return process_capture(arena, (const char *[]){path, option, NULL}, seconds);
}

/* From "Cuda compilation tools, release 13.0, V13.0.88". Empty if the answer has none. */
static Text release_in(const char *answer) {
    const char *release = strstr(answer, "release ");
    if (!release)
        return TEXT("");
    const char *full = strstr(release, ", V");
    release = full ? full + strlen(", V") : release + strlen("release ");
    return (Text){release, strspn(release, "0123456789.")};
}

/* NULL if the answer to --version is that of NVIDIA's ptxas. */
static const char *fault_in(Arena *arena, const ProcessResult *answer) {
    if (!process_succeeded(answer))
        return process_describe_end(arena, answer);
    if (!release_in(answer->output.data).length)
        return "names no CUDA release";
    return strstr(answer->output.data, "\nptxrw") ? "shows that it is ptxrw's own stand-in" : NULL;
}

Ptxas *ptxas_find(Arena *arena, const char *named, Diagnostics *diagnostics) {
    const char *path = locate_ptxas(arena, named, diagnostics);
    if (!path)
        return NULL;
    Ptxas *ptxas = ARENA_NEW(arena, Ptxas);
    *ptxas = (Ptxas){.path = path, .lock = PTHREAD_MUTEX_INITIALIZER};
    return ptxas;
}

bool ptxas_identify(Arena *scratch, Ptxas *ptxas, double time_limit, Diagnostics *diagnostics) {
    double seconds = time_limit > 0 && time_limit < QUESTION_SECONDS ? time_limit : QUESTION_SECONDS;
    ProcessResult answer = ask(scratch, ptxas->path, "--version",
                               seconds < LEAST_QUESTION_SECONDS ? LEAST_QUESTION_SECONDS : seconds);
    const char *fault = fault_in(scratch, &answer);
    if (fault) {
        diagnose(diagnostics, DIAGNOSTIC_UNCHECKED, NOWHERE,
                 "'%s --version' %s; name NVIDIA's ptxas with --ptxas", ptxas->path, fault);
        return false;
    }
    Text release = release_in(answer.output.data);
    snprintf(ptxas->release, sizeof ptxas->release, "%.*s", TEXT_ARG(release));
    return true;
}

Ptxas *ptxas_open(Arena *arena, const char *named, Diagnostics *diagnostics) {
    Ptxas *ptxas = ptxas_find(arena, named, diagnostics);
    return ptxas && ptxas_identify(arena, ptxas, 0, diagnostics) ? ptxas : NULL;
}

static bool targets_known(Ptxas *ptxas) {
    pthread_mutex_lock(&ptxas->lock);
    bool known = ptxas->targets_asked;
    pthread_mutex_unlock(&ptxas->lock);
    return known;
}

/* The question is asked outside the lock, where an allocation may fail. The first answer stays. */
static void learn_targets(Arena *scratch, Ptxas *ptxas) {
    if (targets_known(ptxas))
        return;
    const char *help = ask(scratch, ptxas->path, "--help", QUESTION_SECONDS).output.data;
    pthread_mutex_lock(&ptxas->lock);
    while (!ptxas->targets_asked && ptxas->target_count < MAX_PTXAS_TARGETS &&
           (help = strstr(help, "'sm_"))) {
        help++;
        if (target_parse((Text){help, strcspn(help, "'")}, &ptxas->targets[ptxas->target_count]))
            ptxas->target_count++;
    }
    ptxas->targets_asked = true;
    pthread_mutex_unlock(&ptxas->lock);
}

Target ptxas_lowest_architecture(Arena *scratch, Ptxas *ptxas, Target target) {
    learn_targets(scratch, ptxas);
    Target lowest = {0};
    for (size_t i = 0; i < ptxas->target_count; i++) {
        Target offered = ptxas->targets[i];
        bool is_lower = !lowest.number || offered.number < lowest.number ||
                        (offered.number == lowest.number && offered.suffix == target.suffix);
        if (is_lower && target_runs_on(target, offered))
            lowest = offered;
    }
    return lowest;
}

static AssemblyOutcome outcome_of(const ProcessResult *process, const Transcript *transcript) {
    static const AssemblyOutcome abnormal[] = {[PROCESS_SIGNALLED] = ASSEMBLY_CRASHED,
                                               [PROCESS_TIMED_OUT] = ASSEMBLY_TIMED_OUT,
                                               [PROCESS_INTERRUPTED] = ASSEMBLY_INTERRUPTED,
                                               [PROCESS_NOT_STARTED] = ASSEMBLY_NOT_STARTED};
    if (process->end != PROCESS_EXITED)
        return abnormal[process->end];
    if (!process->code)
        return ASSEMBLY_ACCEPTED;
    /* ptxas then speaks of 32-bit programs, but the module is a 64-bit one with a mistake. */
    if (transcript_find(transcript, "conflicting with .address_size 64") &&
        transcript_find(transcript, "32-Bit"))
        return ASSEMBLY_REJECTED;
    for (size_t i = 0; i < COUNT_OF(refusals); i++)
        if (transcript_find(transcript, refusals[i].phrase))
            return refusals[i].outcome;
    for_each_item (message, &transcript->messages)
        if (message->severity == SEVERITY_ERROR)
            return ASSEMBLY_REJECTED;
    return ASSEMBLY_CRASHED; /* behind a wrapper script, a signal arrives as an exit status */
}

void assembly_run(Arena *arena, Assembly *assembly, const char *const *arguments, const char *input,
                  double time_limit) {
    assembly->process = process_capture(arena, arguments, time_limit);
    assembly->transcript = transcript_read(arena, assembly->process.output, input);
    assembly->outcome = outcome_of(&assembly->process, &assembly->transcript);
}

typedef struct {
    Arena *arena;
    Ptxas *ptxas;
    const AssemblyRequest *request;
    Assembly assembly;
} Assembling;

static const char **arguments_for(const Assembling *work, const char *input, const char *output) {
    const AssemblyRequest *request = work->request;
    const char *architecture =
        arena_format(work->arena, "-arch=%s%s", request->front_end_only ? "compute" : "sm",
                     target_name(work->assembly.architecture).text + strlen("sm"));
    const char *own[] = {work->ptxas->path, architecture, "-v", input, "-o", output};
    const char **arguments =
        ARENA_ARRAY(work->arena, const char *, COUNT_OF(own) + request->argument_count + 3);
    const char **next = mempcpy(arguments, own, sizeof own);
    if (work->assembly.relocatable)
        *next++ = "-c";
    if (request->debug)
        *next++ = "-g";
    for (size_t i = 0; i < request->argument_count; i++)
        *next++ = request->arguments[i];
    return arguments;
}

static void run_once(Assembling *work, const char *input, const char *output) {
    assembly_run(work->arena, &work->assembly, arguments_for(work, input, output), input,
                 work->request->time_limit);
}

/* Whether that changed the architecture. */
static bool lift(Assembling *work) {
    Target *architecture = &work->assembly.architecture;
    Target lowest = ptxas_lowest_architecture(work->arena, work->ptxas, *architecture);
    if (lowest.number <= architecture->number)
        return false;
    *architecture = lowest;
    return true;
}

static bool check_file(Assembly *assembly, int error) {
    if (error) {
        assembly->outcome = ASSEMBLY_NO_FILES;
        assembly->process.code = error;
    }
    return !error;
}

/* A full disk does not change the exit status of ptxas or nvlink. */
void assembly_read_cubin(Arena *arena, Assembly *assembly, const char *path) {
    int error = file_read(arena, path, PTRDIFF_MAX, &assembly->cubin);
    if (error != ENOENT && !check_file(assembly, error))
        return;
    CubinFunctions functions;
    if (error || cubin_figures(arena, assembly->cubin, assembly->architecture, &functions)) {
        assembly->outcome = ASSEMBLY_NO_RESULT;
        return;
    }
    Usage recorded = usage_of_cubin(arena, &functions, assembly->architecture);
    usage_complete(&assembly->transcript.usage, &recorded);
    usage_complete(&assembly->transcript.listing, &recorded);
}

static void assemble_in(const char *folder, void *context) {
    Assembling *work = context;
    const AssemblyRequest *request = work->request;
    Assembly *assembly = &work->assembly;
    const char *input = arena_format(work->arena, "%s/module.ptx", folder);
    const char *output = arena_format(work->arena, "%s/module.cubin", folder);
    if (!check_file(assembly, file_write(input, request->text)))
        return;
    if (request->may_lift && targets_known(work->ptxas))
        lift(work);
    run_once(work, input, output);
    if (request->may_lift && transcript_find(&assembly->transcript, lacks_architecture) && lift(work))
        run_once(work, input, output);
    if (request->may_relocate && !assembly->relocatable &&
        transcript_find(&assembly->transcript, "Unresolved extern")) {
        assembly->relocatable = true;
        run_once(work, input, output);
    }
    if (assembly->outcome == ASSEMBLY_ACCEPTED && !request->front_end_only)
        assembly_read_cubin(work->arena, assembly, output);
}

Assembly ptxas_assemble(Arena *arena, Ptxas *ptxas, const AssemblyRequest *request) {
    Assembling work = {
        arena, ptxas, request, {.architecture = request->architecture, .relocatable = request->relocatable}};
    check_file(&work.assembly, with_temporary_folder(arena, assemble_in, &work));
    return work.assembly;
}
