/* Textures and surfaces. */
#include "isa/table/notation.h"

#define GEOMETRY ".1d|.2d|.3d|.a1d|.a2d|.cube|.acube|.2dms|.a2dms"
#define TEXELS "=d*v/=d*v|p, "
#define AT " at:t2:padded*geom]"
#define TEXTURE                                                                                              \
    "[texture:texref" AT "/[handle:u64:register" AT "/[texture:texref sampler:samplerref:loose" AT           \
    "/[either:texref:u64:register sampled:samplerref:u64:register:loose" AT
#define CUBE ".cube|.acube"
#define GRADIENT(name) ", " name ":f32*slope?.grad !" CUBE ", " name ":f32:loose*slope?.grad " CUBE
#define EXTRAS ", offset:s32:padded*slope?\?!" CUBE ", unused:s32?\?" CUBE ", depth:f32?\?!.3d|.s32$"
#define SAMPLED TEXTURE ", lod:t2:loose?.level" GRADIENT("dx") GRADIENT("dy") EXTRAS
/* ptxas pays no heed to where the bracket opens, so a texture may stand before its sampler's. */
#define FETCH TEXELS SAMPLED "; " TEXELS "~apart:texref:u64:register, " SAMPLED
#define SURFACE "[surface:surfref at:s32:padded*geom]/[handle:u64:register at:s32:padded*geom]"
#define SURFACE_GEOMETRY ".1d|.2d|.3d|.a1d|.a2d"
#define CLAMP " .trap|.clamp|.zero"

// clang-format off
static const Row rows[] = {
    {"tex tex.base tex.level tex.grad", GEOMETRY " .v4", INT32 "|.f32 .s32|.f32", FETCH, READS},
    {"tex tex.base tex.level tex.grad", GEOMETRY " .v4", ".f16 .s32|.f32", FETCH,
             READS, {SINCE(4, 2), SM(53)}},
    {"tex tex.base tex.level tex.grad", GEOMETRY " .v2", ".f16x2 .s32|.f32", FETCH,
             READS, {SINCE(4, 2), SM(53)}},
    {"tld4", ".r|.g|.b|.a .2d .v4", INT32 "|.f32 .f32",      FETCH, READS, {SINCE(2, 2), SM(20)}},
    {"tld4", ".r|.g|.b|.a .a2d|.cube|.acube .v4", INT32 "|.f32 .f32", FETCH, READS, {SINCE(4, 3), SM(30)}},
    NEVER("tex",          ".cube|.acube .s32$"),
    NEVER("tex",          ".2dms|.a2dms .f32$|.level|.grad"),
    GATE("tex",           ".a1d|.a2d",                        SINCE(2, 3)),
    GATE("tex",           ".cube",                            SINCE(3, 0)),
    GATE("tex",           ".acube",                           SINCE(3, 0), SM(20)),
    GATE("tex",           ".base|.level|.grad",               SINCE(3, 1), SM(20)),
    GATE("tex",           ".2dms|.a2dms",                     SINCE(3, 2), SM(30)),
    GATE("tex",           ".grad .cube|.acube",               SINCE(4, 3), SM(20)),
    GATE_WITH("tex tld4", "", "offset unused depth", "with an offset or a depth", SINCE(4, 3), SM(30)),
    GATE_WITH("tex tld4", "", "p", "with a predicate result", SINCE(7, 1), SM(60)),
    GATE_WITH("tex tld4", "", "sampled", "with a sampler and a handle in a register", SINCE(4, 3), SM(20)),

    {"txq",       ".width|.height|.depth|.channel_data_type|.channel_order|.normalized_coords|.array_size|"
                  ".num_mipmap_levels|.num_samples|.memory_layout", ".b32",
                  "=d, [&texture:texref]/[&handle:u64:register]", READS, {SINCE(1, 5)}},
    {"txq",       ".filter_mode|.addr_mode_0|.addr_mode_1|.addr_mode_2", ".b32",
                  "=d, [&sampler:texref:samplerref]/[&handle:u64:register]", READS, {SINCE(1, 5)}},
    {"txq",       ".force_unnormalized_coords", ".b32", "=d, [&sampler:samplerref]/[&handle:u64:register]",
                  READS, {SINCE(1, 5)}},
    {"txq.level", ".width|.height|.depth", ".b32",
                  "=d, [&texture:texref]/[&handle:u64:register], lod:s32:loose",
                  READS, {SINCE(4, 3), SM(30)}},
    {"istypep",   ".texref|.samplerref|.surfref", "",     "=p:pred, a:u64", PURE, {SINCE(4, 0), SM(30)}},
    GATE("txq", ".num_mipmap_levels", SINCE(4, 1), SM(20)),
    GATE("txq", ".num_samples",       SINCE(4, 1), SM(30)),

    /* Surfaces */
    {"suld.b",  SURFACE_GEOMETRY " {.ca|.cg|.cs|.cv} {.v2|.v4}" CLAMP, BITS "|.b8",
                "=d:wider:padded:bare*v, " SURFACE, READS, {SINCE(1, 5)}},
    {"sust.b",  SURFACE_GEOMETRY " {.wb|.cg|.cs|.wt} {.v2|.v4}" CLAMP, BITS "|.b8",
                SURFACE ", c:wider:padded:bare*v", WRITES, {SINCE(1, 5)}},
    {"sust.p",  SURFACE_GEOMETRY " {.wb|.cg|.cs|.wt} {.v2|.v4}" CLAMP, ".b32",
                SURFACE ", c:wider:padded:bare*v", WRITES, {SINCE(2, 0), SM(20)}},
    {"sured.b", ".add|.min|.max .1d|.2d|.3d" CLAMP, INT32 "|" INT64, SURFACE ", c:wider",
                UPDATES, {SINCE(2, 0), SM(20)}},
    {"sured.b", ".and|.or .1d|.2d|.3d" CLAMP, ".b32", SURFACE ", c:wider", UPDATES, {SINCE(2, 0), SM(20)}},
    {"sured.p", ".add|.min|.max|.and|.or .1d|.2d|.3d" CLAMP, ".b32|.b64", SURFACE ", c:wider",
                UPDATES, {SINCE(2, 0), SM(20)}},
    {"suq",     ".width|.height|.depth|.channel_data_type|.channel_order|.array_size|.memory_layout", ".b32",
                "=d, [&surface:surfref]/[&handle:u64:register]", READS, {SINCE(1, 5)}},
    NEVER("suld sust", ".v4 .b64"),
    NEVER("sured",     ".add .s64|.b64"),
    NEVER("sured",     ".and|.or .b64"),
    GATE("suld sust",  ".clamp|.zero",                              SINCE(2, 0)),
    GATE("suld sust",  ".ca|.cg|.cs|.lu|.cv|.wb|.wt",               SINCE(2, 0), SM(20)),
    GATE("suld sust",  ".3d|.a1d|.a2d",                             SINCE(3, 0), SM(20)),
    GATE("sust.p",     ".a1d|.a2d",                                 SINCE(4, 1), SM(30)),
    GATE("sured",      ".min|.max .u64|.s64|.b64",                  SINCE(8, 1), SM(50)),
    GATE("suq",        ".memory_layout",                            SINCE(4, 2)),
    GATE("txq suq",    ".channel_data_type|.channel_order",         SINCE(2, 1)),
    GATE("txq suq",    ".array_size",                               SINCE(4, 1)),
    GATE_WITH("tex tld4 txq suld sust sured suq", "", "handle", "with a handle in a register",
                       SINCE(3, 1), SM(20)),
};
// clang-format on

FAMILY(texture_family, rows);
