#include "tool/session/file_guess.h"

#include "base/text.h"

#include <stdio.h>
#include <sys/stat.h>

enum { SAMPLE_SIZE = 16 << 10 };

static bool has_ptx_suffix(const char *path) {
    return text_ends_with(text_of(path), TEXT(".ptx"));
}

/* The comments of a contract may speak of .version too. */
static bool has_version_directive(char *text) {
    for (char *line; (line = strsep(&text, "\r\n"));) {
        const char *directive = strstr(line, ".version");
        const char *slashes = strstr(line, "//");
        if (directive && !memchr(line, '#', (size_t)(directive - line)) && !(slashes && slashes < directive))
            return true;
    }
    return false;
}

typedef struct {
    char text[SAMPLE_SIZE + 1];
    size_t length;
} Sample;

/* False unless it is a regular file that can be read. */
static bool take_sample(const char *path, Sample *sample) {
    struct stat status;
    FILE *file = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    sample->length = fread(sample->text, 1, SAMPLE_SIZE, file);
    fclose(file);
    sample->text[sample->length] = '\0';
    return true;
}

bool holds_code(const char *path) {
    Sample sample;
    if (!take_sample(path, &sample))
        return false;
    bool is_report = sample.text[0] == '{' || sample.text[0] == '<';
    return has_ptx_suffix(path) ||
           (!is_report && (strlen(sample.text) < sample.length || has_version_directive(sample.text)));
}

/* Whether the first line that is no comment starts as a rule does. */
static bool starts_with_rule(char *text) {
    for (char *next; (next = strsep(&text, "\r\n"));) {
        Text line = text_of(next);
        text_take(&line, TEXT("\xEF\xBB\xBF"));
        line = text_trimmed(line);
        if (line.length && line.data[0] != '#' && !text_starts_with(line, TEXT("//")))
            return line.length > 1 && line.data[0] == '.' && islower((unsigned char)line.data[1]);
    }
    return false;
}

bool holds_contract(const char *path) {
    Sample sample;
    return take_sample(path, &sample) && sample.length &&
           (text_ends_with(text_of(path), TEXT(".contract")) ||
            (starts_with_rule(sample.text) && !holds_code(path)));
}

bool holds_source(const char *path) {
    static const char *const suffixes[] = {".cu",  ".cuh", ".c",  ".h",  ".cc", ".cpp",
                                           ".cxx", ".hpp", ".cl", ".ll", ".py"};
    struct stat status;
    for (size_t i = 0; i < COUNT_OF(suffixes); i++)
        if (text_ends_with(text_of(path), text_of(suffixes[i])))
            return !stat(path, &status) && status.st_size;
    return false;
}

bool names_an_input(const char *word) {
    struct stat status;
    if (stat(word, &status) != 0)
        return *word == '@' || has_ptx_suffix(word);
    return S_ISDIR(status.st_mode) || holds_code(word);
}
