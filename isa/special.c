#include "isa/special.h"

#define OTHER .special = SPECIAL_OTHER
#define XYZ .is_vector = true
#define WIDE .is_wide = true
#define NARROW .was_narrower = true

// clang-format off
static const SpecialRegister special_registers[] = {
    {"%tid",                        .special = SPECIAL_TID, XYZ, NARROW},
    {"%ntid",                       .special = SPECIAL_NTID, XYZ, NARROW},
    {"%ctaid",                      OTHER, XYZ, NARROW},
    {"%nctaid",                     OTHER, XYZ, NARROW},
    {"%gridid",                     OTHER, WIDE, NARROW},
    {"%laneid",                     {SINCE(1, 3)},         OTHER},
    {"%warpid",                     {SINCE(1, 3)},         OTHER},
    {"%nwarpid",                    {SINCE(2, 0), SM(20)}, OTHER},
    {"%smid",                       {SINCE(1, 3)},         OTHER},
    {"%nsmid",                      {SINCE(2, 0), SM(20)}, OTHER},
    {"%lanemask_eq",                {SINCE(2, 0), SM(20)}, OTHER},
    {"%lanemask_le",                {SINCE(2, 0), SM(20)}, OTHER},
    {"%lanemask_lt",                {SINCE(2, 0), SM(20)}, OTHER},
    {"%lanemask_ge",                {SINCE(2, 0), SM(20)}, OTHER},
    {"%lanemask_gt",                {SINCE(2, 0), SM(20)}, OTHER},
    {"%is_explicit_cluster",        {SINCE(7, 8), SM(90)}, OTHER, .is_predicate = true},
    {"%clusterid",                  {SINCE(7, 8), SM(90)}, OTHER, XYZ},
    {"%nclusterid",                 {SINCE(7, 8), SM(90)}, OTHER, XYZ},
    {"%cluster_ctaid",              {SINCE(7, 8), SM(90)}, .special = SPECIAL_CLUSTER_CTAID, XYZ},
    {"%cluster_nctaid",             {SINCE(7, 8), SM(90)}, .special = SPECIAL_CLUSTER_NCTAID, XYZ},
    {"%cluster_ctarank",            {SINCE(7, 8), SM(90)}, .special = SPECIAL_CLUSTER_CTARANK},
    {"%cluster_nctarank",           {SINCE(7, 8), SM(90)}, .special = SPECIAL_CLUSTER_NCTARANK},
    {"%clock",                      OTHER},
    {"%clock_hi",                   {SINCE(5, 0), SM(20)}, OTHER},
    {"%clock64",                    {SINCE(2, 0), SM(20)}, OTHER, WIDE},
    {"%globaltimer",                {SINCE(3, 1), SM(30)}, OTHER, WIDE},
    {"%globaltimer_lo",             {SINCE(3, 1), SM(30)}, OTHER},
    {"%globaltimer_hi",             {SINCE(3, 1), SM(30)}, OTHER},
    {"%pm#",                        {SINCE(1, 3)},         OTHER, .count = 4},
    {"%pm#",                        {SINCE(3, 0), SM(20)}, OTHER, .count = 8},
    {"%pm#_64",                     {SINCE(4, 0), SM(50)}, OTHER, .count = 8, WIDE},
    {"%envreg#",                    OTHER, .count = 32},
    {"%reserved_smem_offset_begin", {SINCE(7, 6), SM(80)}, OTHER},
    {"%reserved_smem_offset_end",   {SINCE(7, 6), SM(80)}, OTHER},
    {"%reserved_smem_offset_cap",   {SINCE(7, 6), SM(80)}, OTHER},
    {"%reserved_smem_offset_#",     {SINCE(7, 6), SM(80)}, OTHER, .count = 2},
    {"%total_smem_size",            {SINCE(4, 1), SM(20)}, OTHER},
    {"%dynamic_smem_size",          {SINCE(4, 1), SM(20)}, OTHER},
    {"%aggr_smem_size",             {SINCE(8, 1), SM(90)}, OTHER},
    {"%current_graph_exec",         {SINCE(8, 0), SM(50)}, OTHER, WIDE},
};
// clang-format on

static bool is_spelt(const SpecialRegister *row, Text name) {
    const char *next = name.data, *end = name.data + name.length;
    for (const char *expected = row->name; *expected; expected++) {
        if (*expected != '#') {
            if (next == end || *next++ != *expected)
                return false;
            continue;
        }
        const char *digits = next;
        unsigned number = 0;
        while (next < end && *next >= '0' && *next <= '9' && number < row->count)
            number = number * 10 + (unsigned)(*next++ - '0');
        if (next == digits || number >= row->count || (*digits == '0' && next > digits + 1))
            return false;
    }
    return next == end;
}

const SpecialRegister *special_register(Text name) {
    for (size_t i = 0; i < COUNT_OF(special_registers); i++)
        if (is_spelt(&special_registers[i], name))
            return &special_registers[i];
    return NULL;
}

const SpecialRegister *special_register_at(size_t index) {
    return index < COUNT_OF(special_registers) ? &special_registers[index] : NULL;
}

Special special_find(Text name) {
    const SpecialRegister *row = special_register(name);
    return row ? row->special : SPECIAL_NONE;
}

Type special_type(const SpecialRegister *special) {
    return special->is_predicate ? TYPE_PRED : special->is_wide ? TYPE_U64 : TYPE_U32;
}
