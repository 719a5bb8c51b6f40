#include "tool/session/terminal.h"

#include "api/render.h"
#include "tool/system/file.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#define CLEAR_LINE "\r\033[K"
#define FULL_BAR "##############################"

enum { BAR_WIDTH = sizeof FULL_BAR - 1, BAR_STEPS = 200 };

static bool bar_is_shown;

static bool is_capable_terminal(void) {
    static Choice known;
    if (known == CHOICE_DEFAULT) {
        const char *type = getenv("TERM");
        known = isatty(STDERR_FILENO) && !(type && !strcmp(type, "dumb")) ? CHOICE_YES : CHOICE_NO;
    }
    return known == CHOICE_YES;
}

static bool uses_color(void) {
    const char *refusal = getenv("NO_COLOR");
    return !(refusal && *refusal) && is_capable_terminal();
}

/* In one write, so that the lines of a parallel build do not mix. */
void terminal_print(Text text) {
    Text pieces[] = {bar_is_shown ? TEXT(CLEAR_LINE) : TEXT(""), text};
    file_write_pieces(STDERR_FILENO, pieces, COUNT_OF(pieces));
    bar_is_shown = false;
}

typedef struct {
    Arena arena;
    const Diagnostics *diagnostics;
    size_t first;
} Listing;

static void print_listing(void *context) {
    Listing *listing = context;
    Buffer text = {0};
    render_diagnostics(&listing->arena, &text, listing->diagnostics, listing->first, uses_color());
    terminal_print((Text){text.items, text.count});
}

static void show_diagnostics(const Observer *self, Diagnostics *diagnostics) {
    (void)self;
    if (diagnostics->shown == diagnostics->listed.count)
        return;
    Listing listing = {.diagnostics = diagnostics, .first = diagnostics->shown};
    diagnostics->shown = diagnostics->listed.count;
    if (!arena_try(&listing.arena, print_listing, &listing))
        terminal_print(TEXT("ptxrw: note: out of memory, so some diagnostics are not shown\n"));
    arena_release(&listing.arena);
}

static void show_progress(const Observer *self, size_t done, size_t total) {
    (void)self;
    bool is_up_to_date = bar_is_shown && done && done * BAR_STEPS / total == (done - 1) * BAR_STEPS / total;
    if (!is_capable_terminal() || is_up_to_date)
        return;
    char bar[BAR_WIDTH + 64] = "";
    if (done < total)
        snprintf(bar, sizeof bar, "[%-*.*s] %zu/%zu", BAR_WIDTH, (int)(done * BAR_WIDTH / total), FULL_BAR,
                 done, total);
    terminal_print(text_of(bar));
    bar_is_shown = done < total;
}

const Observer terminal_observer = {.diagnostics = show_diagnostics, .progress = show_progress};
