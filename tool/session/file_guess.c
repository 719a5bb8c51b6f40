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

bool holds_code(const char *path) {
    struct stat status;
    FILE *file = !stat(path, &status) && S_ISREG(status.st_mode) ? fopen(path, "rbe") : NULL;
    if (!file)
        return false;
    char sample[SAMPLE_SIZE + 1];
    size_t length = fread(sample, 1, SAMPLE_SIZE, file);
    fclose(file);
    sample[length] = '\0';
    bool is_report = sample[0] == '{' || sample[0] == '<';
    return has_ptx_suffix(path) || (!is_report && (strlen(sample) < length || has_version_directive(sample)));
}

bool names_an_input(const char *word) {
    struct stat status;
    if (stat(word, &status) != 0)
        return *word == '@' || has_ptx_suffix(word);
    return S_ISDIR(status.st_mode) || holds_code(word);
}
