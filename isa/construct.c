#include "isa/construct.h"

#include <ctype.h>

// clang-format off
static const NamedGate constructs[CONSTRUCT_COUNT] = {
    [CONSTRUCT_FILE_STAMP]         = {".file with a time and a size",           {SINCE(3, 2)}},
    [CONSTRUCT_INLINED_AT]         = {".loc with inlined_at",                   {SINCE(7, 0)}},
    [CONSTRUCT_SECTION_LABEL]      = {"a label in a section",                   {SINCE(7, 0)}},
    [CONSTRUCT_SECTION_OFFSET]     = {"a name plus an offset in a section",     {SINCE(3, 2)}},
    [CONSTRUCT_SECTION_DIFFERENCE] = {"a difference of labels in a section",    {SINCE(7, 5)}},
    [CONSTRUCT_SECTION_NEGATIVE]   = {"a negative number in a section",         {SINCE(7, 5)}},
    [CONSTRUCT_KERNEL_DECLARATION] = {"a kernel's forward declaration",         {SINCE(3, 0)}},
    [CONSTRUCT_KERNEL_PARAMETERS]  = {"a kernel's parameter list",              {SINCE(1, 4)}},
    [CONSTRUCT_LARGE_PARAMETERS]   = {"a parameter list of over 256 bytes",     {SINCE(1, 5)}},
    [CONSTRUCT_HUGE_PARAMETERS]    = {"a parameter list of over 4352 bytes",    {SINCE(8, 1), SM(70)}},
    [CONSTRUCT_FUNCTION_PARAMETER] = {"a .param of a .func",                    {SINCE(2, 0), SM(20)}},
    [CONSTRUCT_UNSIZED_PARAMETER]  = {"an array parameter with no size",        {SINCE(5, 1), SM(30)}},
    [CONSTRUCT_OPAQUE_POINTER]     = {".ptr to a texture, sampler or surface",  {SINCE(4, 3)}},
    [CONSTRUCT_MODULE_LOCAL]       = {".reg or .local outside a function",      {WITHDRAWN(3, 0)}},
    [CONSTRUCT_INITIAL_VARIABLE]   = {"a variable's address in an initialiser", {SINCE(2, 1)}},
    [CONSTRUCT_INITIAL_FUNCTION]   = {"a function's address in an initialiser", {SINCE(2, 1), SM(20)}},
    [CONSTRUCT_INITIAL_KERNEL]     = {"a kernel's address in an initialiser",   {SINCE(3, 1), SM(35)}},
    [CONSTRUCT_GENERIC]            = {"generic() in an initialiser",            {SINCE(3, 1)}},
    [CONSTRUCT_ADDRESS_MASK]       = {"a mask on an address",                   {SINCE(7, 1)}},
    [CONSTRUCT_INTEGER_MASK]       = {"a mask on an integer",                   {SINCE(7, 2)}},
};

static const NamedGate pragmas[] = {
    {"nounroll",             {0}},
    {"used_bytes_mask",      {SINCE(8, 3), SM(50)}},
    {"enable_smem_spilling", {SINCE(8, 7), SM(75)}},
    {"frequency",            {SINCE(9, 0)}},
    {"mma_throughput",       {SINCE(9, 3)}},
    /* The manual lacks these, but NVIDIA's libraries use their like. */
    {"local_maxnreg",        {SINCE(6, 3), SM(30)}},
    {"nvopt",                {SINCE(6, 5)}},
    {"next knob",            {SINCE(6, 5)}},
    {"global knob",          {SINCE(7, 1)}},
    {"func knob",            {SINCE(7, 1)}},
    {"set knob",             {SINCE(7, 1)}},
    {"reset knob",           {SINCE(7, 1)}},
};

static const NamedGate attributes[] = {
    {".managed", {SINCE(4, 0), SM(30)}},
    {".unified", {SINCE(8, 0), SM(90)}},
};

static const NamedGate target_options[] = {
    {"texmode_unified",     {0}},
    {"texmode_independent", {SINCE(1, 5)}},
    {"debug",               {SINCE(3, 0)}},
    {"map_f64_to_f32",      {WITHDRAWN(1, 0), FROM_SM(13)}},
};
// clang-format on

const NamedGate *construct_gate(Construct construct) {
    return &constructs[construct];
}

static const NamedGate *find(const NamedGate *rows, size_t count, Text word) {
    for (size_t i = 0; i < count; i++)
        if (text_is(word, rows[i].name))
            return &rows[i];
    return NULL;
}

const NamedGate *pragma_gate(Text pragma) {
    for (size_t i = 0; i < COUNT_OF(pragmas); i++) {
        Text name = text_of(pragmas[i].name);
        if (text_starts_with(pragma, name) &&
            (pragma.length == name.length || isblank((unsigned char)pragma.data[name.length])))
            return &pragmas[i];
    }
    return NULL;
}

const NamedGate *attribute_gate(Text word) {
    return find(attributes, COUNT_OF(attributes), word);
}

const NamedGate *target_option_gate(Text word) {
    return find(target_options, COUNT_OF(target_options), word);
}
