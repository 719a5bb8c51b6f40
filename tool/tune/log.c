#include "tool/tune/log.h"

#include "contract/demangle.h"
#include "rewrite/profile.h"
#include "tool/system/file.h"
#include "tool/system/interrupt.h"
#include "tool/tune/log_line.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

enum { MEBIBYTE = 1 << 20, LONGEST_LINE = MEBIBYTE, BUFFER_SIZE = 2 * LONGEST_LINE, MAX_KERNELS = 1 << 16 };

typedef struct {
    Profile *profile;
    Arena *scratch;
    uint64_t verdicts[LINE_NEWER + 1];
    bool is_compressed;
} Reader;

Text name_in_any_build(Arena *arena, Text name) {
    Text plain = without_internal_scope(arena, demangle(arena, name, true));
    return plain.data ? plain : name_without_directory(arena, name);
}

/* NULL if there are too many. */
static Launches *launches_of(Reader *reader, Text kernel) {
    Profile *profile = reader->profile;
    NameId id = names_find(&profile->spellings, kernel);
    if (id)
        return profile->by_spelling.items[id - 1];
    if (profile->by_spelling.count == MAX_KERNELS)
        return NULL;
    arena_reset(reader->scratch);
    id = names_intern_copy(profile->arena, &profile->names, name_in_any_build(reader->scratch, kernel));
    if (id > profile->kernels.count) {
        Launches first = {.name = arena_string(profile->arena, kernel), .columns = FIRST_PARAMETER_COLUMN};
        VECTOR_PUSH(profile->arena, &profile->kernels, arena_copy(profile->arena, &first, sizeof first));
    }
    names_intern_copy(profile->arena, &profile->spellings, kernel);
    VECTOR_PUSH(profile->arena, &profile->by_spelling, profile->kernels.items[id - 1]);
    return profile->kernels.items[id - 1];
}

static LineVerdict take_line(Reader *reader, Text text, bool has_end) {
    LogLine line;
    LineVerdict verdict = log_line_read(text, &line);
    Launches *launches = verdict == LINE_READ ? launches_of(reader, line.kernel) : NULL;
    if (!launches)
        return verdict == LINE_NEWER ? LINE_NEWER : LINE_DAMAGED;
    Launch launch = {{line.ntid, line.nctaid}, (double)line.weight, 1, has_end && line.is_clean};
    for (unsigned column = FIRST_PARAMETER_COLUMN; column < MAX_COLUMNS; column++)
        launch.values[column] = UNKNOWN_VALUE;
    for (unsigned i = 0; i < line.parameter_count; i++) {
        unsigned column = launches_column(launches, line.parameters[i].place);
        if (column < MAX_COLUMNS)
            launch.values[column] = line.parameters[i].value;
    }
    launches_add(reader->profile->arena, launches, &launch);
    return LINE_READ;
}

/* Takes each line that ends within the text, at a line break or at the mark of another. Returns what must be
 * looked at again with more text. The text is followed by a NUL. */
static Text take_lines(Reader *reader, Text text) {
    const Text mark = TEXT(PROFILE_MARK);
    const char *end = text.data + text.length;
    for (const char *at = strstr(text.data, mark.data), *next; at; at = next) {
        const char *start = at + mark.length;
        next = strstr(start, mark.data);
        const char *stop = start;
        while (stop < (next ? next : end) && *stop != '\n' && *stop != '\r')
            stop++;
        if (stop == end && end - at < LONGEST_LINE)
            return (Text){at, (size_t)(end - at)};
        reader->verdicts[stop == end
                             ? LINE_DAMAGED
                             : take_line(reader, (Text){start, (size_t)(stop - start)}, stop != next)]++;
    }
    return text_after(text, text.length < mark.length ? 0 : text.length - (mark.length - 1));
}

/* A crash or a rotation leaves NULs in a log, and without them UTF-16 reads as ASCII. */
static size_t drop_nuls(char *bytes, size_t length) {
    if (!memchr(bytes, 0, length))
        return length;
    size_t kept = 0;
    for (size_t i = 0; i < length; i++)
        if (bytes[i])
            bytes[kept++] = bytes[i];
    return kept;
}

static bool looks_compressed(Text start) {
    static const char *const magics[] = {"\x1F\x8B", "\x28\xB5\x2F\xFD", "\xFD\x37zXZ", "BZh"};
    for (size_t i = 0; i < COUNT_OF(magics); i++)
        if (text_starts_with(start, text_of(magics[i])))
            return true;
    return false;
}

/* Returns 0 or an errno value. */
static int read_stream(Reader *reader, int descriptor, char *buffer, const Observer *observer) {
    struct stat status;
    size_t total = fstat(descriptor, &status) ? 0 : (size_t)status.st_size / MEBIBYTE, done = 0;
    Text rest = {buffer, 0};
    ssize_t length = 0;
    while (!interrupt_pending() &&
           (length = read(descriptor, buffer + rest.length, BUFFER_SIZE - rest.length)) > 0) {
        reader->is_compressed |= !done && looks_compressed((Text){buffer, (size_t)length});
        done += (size_t)length;
        size_t filled = rest.length + drop_nuls(buffer + rest.length, (size_t)length);
        buffer[filled] = '\0';
        rest = take_lines(reader, (Text){buffer, filled});
        rest.data = memmove(buffer, rest.data, rest.length);
        if (done / MEBIBYTE < total)
            observer->progress(observer, done / MEBIBYTE, total);
    }
    int error = length < 0 ? errno : 0;
    if (total)
        observer->progress(observer, total, total);
    reader->verdicts[LINE_DAMAGED] += text_starts_with(rest, TEXT(PROFILE_MARK));
    return error;
}

static const char *why_unusable(const Reader *reader) {
    if (reader->is_compressed)
        return "this log is compressed; unpack it, or pipe it to --profile -";
    if (reader->verdicts[LINE_NEWER])
        return "this log is in the format of a newer ptxrw; tune with the release that instrumented the "
               "program";
    return arena_format(reader->scratch,
                        "this log has no %sline that starts with '" PROFILE_MARK "'; build with 'ptxrw wrap "
                        "--profile-generate', run the program, and save its standard output",
                        reader->verdicts[LINE_DAMAGED] ? "whole " : "");
}

bool profile_read_log(Profile *profile, const char *path, const Observer *observer,
                      Diagnostics *diagnostics) {
    Arena *memory = arena_child(profile->arena);
    Reader reader = {.profile = profile, .scratch = arena_child(memory)};
    char *buffer = arena_alloc(memory, BUFFER_SIZE + 1);
    int descriptor = strcmp(path, "-") ? open(path, O_RDONLY | O_CLOEXEC) : STDIN_FILENO;
    int error = descriptor < 0 ? errno : read_stream(&reader, descriptor, buffer, observer);
    if (descriptor > STDIN_FILENO)
        close(descriptor);
    Location location = IN_FILE(file_shown_name(path));
    if (error)
        diagnose(diagnostics, DIAGNOSTIC_SYSTEM, location, "cannot read this log: %s",
                 file_error_text(error));
    else if (!reader.verdicts[LINE_READ] && !interrupt_pending())
        diagnose_as(diagnostics, DIAGNOSTIC_PROFILE, SEVERITY_ERROR, location, "%s", why_unusable(&reader));
    profile->lines +=
        reader.verdicts[LINE_READ] + reader.verdicts[LINE_DAMAGED] + reader.verdicts[LINE_NEWER];
    profile->unusable += reader.verdicts[LINE_DAMAGED] + reader.verdicts[LINE_NEWER];
    arena_release(memory);
    return !error && reader.verdicts[LINE_READ];
}

void profile_finish(Profile *profile) {
    for_each_item (launches, &profile->kernels)
        profile->unusable += launches_drop_doubtful(*launches);
}
