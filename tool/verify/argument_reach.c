#include "tool/verify/argument_reach.h"

#include "tool/toolchain/recorded_options.h"
#include "tool/toolchain/words.h"

/* An option that is not listed reaches the module. */
static const struct {
    ArgumentReach reach;
    const char *const names[40];
} groups[] = {
    {REACHES_KERNEL,
     {"maxrregcount",
      "generate-line-info",
      "lineinfo",
      "machine",
      "m",
      "verbose",
      "v",
      "fmad",
      "def-load-cache",
      "dlcm",
      "def-store-cache",
      "dscm",
      "force-load-cache",
      "flcm",
      "force-store-cache",
      "fscm",
      "maxntid",
      "minnctapersm",
      "warning-as-error",
      "Werror",
      "disable-warnings",
      "w",
      "warn-on-spills",
      "warn-spills",
      "warn-on-local-memory-usage",
      "warn-lmem-usage",
      "register-usage-level",
      "regUsageLevel",
      "suppress-stack-size-warning"}},
    {REACHES_CALLERS,
     {"opt-level", "O", "Ofast-compile", "Ofc", "allow-expensive-optimizations", "extensible-whole-program",
      "ewp", "device-function-maxrregcount", "func-maxrregcount"}},
    {REACHES_FILES, {"options-file", "optf", "apply-controls"}},
};

Text ptxas_option_name(const char *argument) {
    if (*argument != '-')
        return TEXT("");
    const char *name = argument + strspn(argument, "-");
    bool holds_number = (*name == 'O' || *name == 'm') && isdigit((unsigned char)name[1]);
    return (Text){name, holds_number ? 1 : strcspn(name, "=")};
}

static ArgumentReach reach_of(const char *argument) {
    Text name = ptxas_option_name(argument);
    if (!strcmp(argument, "-O3")) /* the default */
        return REACHES_KERNEL;
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        for (Words listed = groups[i].names; *listed; listed++)
            if (text_is(name, *listed))
                return groups[i].reach;
    return REACHES_MODULE;
}

ArgumentReach argument_reach(const char *const *arguments, size_t count) {
    ArgumentReach widest = REACHES_KERNEL;
    for (size_t i = 0; i < count; i += 1 + ptxas_option_wants_value(text_of(arguments[i]))) {
        ArgumentReach reach = reach_of(arguments[i]);
        widest = reach > widest ? reach : widest;
    }
    return widest;
}
