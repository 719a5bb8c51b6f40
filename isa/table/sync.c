/* Barriers, fences, and the instructions of warps and grids. */
#include "isa/table/notation.h"

#define BARRIER "barrier:u32:0..15"
#define THREADS ", threads:u32:%32"
#define WAITS (ORDERS | WARP)
#define MBARRIER (UPDATES | ORDERS)
#define ARRIVES "mbarrier.arrive mbarrier.arrive_drop"
#define ARRIVES_TX "mbarrier.arrive.expect_tx mbarrier.arrive_drop.expect_tx"
#define RELEASE "{.release|.relaxed} {.cta|.cluster} "
#define ACQUIRE "{.acquire|.relaxed} {.cta|.cluster} {" SHARED_CTA "} "
#define LAYOUT ".layout::v0|.layout::v1"
#define TESTED(rest) "=done:pred, [barrier:.shared], " rest
#define REPORTED(rest) "=done:pred/=done:pred|reported, =report:b8/#unused:u32?, [barrier:.shared], " rest

// clang-format off
static const Row rows[] = {
    {"bar",                       ".sync {.all}",                   "",      BARRIER THREADS "?", WAITS},
    {"bar.cta",                   ".sync",                          "",      BARRIER THREADS "?", WAITS},
    {"bar.arrive bar.cta.arrive", "", "", BARRIER ", threads:u32:32..4294967295%32",
                        WAITS, {SINCE(2, 0), SM(20)}},
    {"bar.red bar.cta.red",       ".popc", ".u32", "=d, " BARRIER THREADS "?, c:pred",
                        WAITS, {SINCE(2, 0), SM(20)}},
    {"bar.red bar.cta.red",       ".and|.or", ".pred", "=d, " BARRIER THREADS "?, c:pred",
                        WAITS, {SINCE(2, 0), SM(20)}},
    {"bar.warp",                  ".sync", "", "members:u32", WAITS, {SINCE(5, 1), SM(30)}},
    {"barrier barrier.cta",       ".sync {.aligned}", "", BARRIER THREADS "?", WAITS, {SINCE(5, 1), SM(30)}},
    {"barrier.arrive barrier.cta.arrive", "{.aligned}", "", BARRIER ", threads:u32:32..4294967295%32",
                        WAITS, {SINCE(5, 1), SM(30)}},
    {"barrier.red barrier.cta.red", ".popc {.aligned}", ".u32", "=d, " BARRIER THREADS "?, c:pred",
                        WAITS, {SINCE(5, 1), SM(30)}},
    {"barrier.red barrier.cta.red", ".and|.or {.aligned}", ".pred", "=d, " BARRIER THREADS "?, c:pred",
                        WAITS, {SINCE(5, 1), SM(30)}},
    {"barrier.cluster.arrive",    "{.release|.relaxed} {.aligned}", "", "", WAITS, {SINCE(7, 8), SM(90)}},
    {"barrier.cluster.wait",      "{.acquire} {.aligned}",          "", "", WAITS, {SINCE(7, 8), SM(90)}},
    GATE("bar barrier", ".cta",                       SINCE(7, 8), SM(20)),
    GATE("bar",         ".all",                       SINCE(5, 1), SM(30)),
    GATE("barrier",     ".release|.relaxed|.acquire", SINCE(8, 0), SM(90)),

    /* Fences */
    {"membar",       ".cta|.gl", "", "", ORDERS, {SINCE(1, 4)}},
    {"membar",       ".sys",     "", "", ORDERS, {SINCE(2, 0), SM(20)}},
    {"fence",        "{.sc|.acq_rel|.acquire|.release} " SCOPE, "", "", ORDERS, {SINCE(5, 1), SM(70)}},
    {"fence",        ".mbarrier_init .release .cluster", "", "", ORDERS, {SINCE(8, 0), SM(90)}},
    {"fence", ".acquire .sync_restrict::shared::cluster .cluster", "", "", ORDERS, {SINCE(8, 6), SM(90)}},
    {"fence",        ".release .sync_restrict::shared::cta .cluster", "", "", ORDERS, {SINCE(8, 6), SM(90)}},
    {"membar.proxy", ".alias",   "", "", ORDERS, {SINCE(7, 5), SM(60)}},
    {"fence.proxy",  ".alias",   "", "", ORDERS, {SINCE(7, 5), SM(70)}},
    {"fence.proxy",  ".async {.global|.shared::cta|.shared::cluster}", "", "", ORDERS, {SINCE(8, 0), SM(90)}},
    {"fence.proxy",  ".tensormap::generic .release " SCOPE, "", "", ORDERS, {SINCE(8, 3), SM(90)}},
    {"fence.proxy",  ".tensormap::generic .acquire " SCOPE, "", "[map:any], #size:u32:128",
                     ORDERS, {SINCE(8, 3), SM(90)}},
    {"fence.proxy",  ".async::generic .acquire .sync_restrict::shared::cluster .cluster", "", "",
                     ORDERS, {SINCE(8, 6), SM(90)}},
    {"fence.proxy",  ".async::generic .release .sync_restrict::shared::cta .cluster", "", "",
                     ORDERS, {SINCE(8, 6), SM(90)}},
    {"fence.proxy",  ".generic::fabric|.fabric::generic|.fabric::fabric .alias .acquire|.release .sys "
                     "{.global|" SHARED "}", "", "", ORDERS, {SINCE(9, 3), SM(100)}},
    GATE("fence", ".cluster",                                 SINCE(7, 8), SM(90)),
    GATE("fence", ".acquire|.release !.proxy|.mbarrier_init", SINCE(8, 6), SM(90), DISPUTED),

    /* Warps and grids */
    {"vote", ".all|.any|.uni",       ".pred", "=d, a",                   WARP, {SINCE(1, 2), SM(12)}},
    {"vote", ".ballot",              ".b32",  "=d, a:pred",              WARP, {SINCE(2, 0), SM(20)}},
    {"vote", ".sync .all|.any|.uni", ".pred", "=d, a, members:u32",      WARP, {SINCE(5, 1), SM(30)}},
    {"vote", ".sync .ballot",        ".b32",  "=d, a:pred, members:u32", WARP, {SINCE(5, 1), SM(30)}},
    GATE_AS("vote", "!.sync", "without .sync", WITHDRAWN(6, 4), FROM_SM(70)),
    {"match",          ".any .sync", ".b32|.b64", "=d:u32, a, members:u32", WARP, {SINCE(5, 1), SM(70)}},
    {"match",          ".all .sync", ".b32|.b64", "=d:u32:sink/=d:u32:sink|p, a, members:u32",
                       WARP, {SINCE(5, 1), SM(70)}},
    {"activemask",     "",                              ".b32",        "=d", WARP, {SINCE(6, 2), SM(30)}},
    {"redux",          ".sync .add|.min|.max", INT32, "=d, a, members:u32", WARP, {SINCE(7, 0), SM(80)}},
    {"redux", ".sync .and|.or|.xor", ".b32", "=d:u32, a:u32, members:u32", WARP, {SINCE(7, 0), SM(80)}},
    {"redux",          ".sync .min|.max {.abs} {.NaN}", ".f32", "=d, a, members:u32",
                       WARP, {SINCE(8, 6), ONLY(SM_100F)}},
    {"elect",          ".sync", "", "=lane:u32:sink:paired|p, members:u32", WARP, {SINCE(8, 0), SM(90)}},
    {"griddepcontrol", ".launch_dependents|.wait",      "",            "", ORDERS, {SINCE(7, 8), SM(90)}},
    {"clusterlaunchcontrol.try_cancel.async", "{.shared::cta} " COMPLETE_TX " {.multicast::cluster::all}",
                       ".b128", "[response], [barrier]", UPDATES | OTHER, {SINCE(8, 6), SM(100)}},
    {"clusterlaunchcontrol.query_cancel", ".is_canceled", ".pred .b128", "=p:pred, response:t2:loose",
                       PURE, {SINCE(8, 6), SM(100)}},
    {"clusterlaunchcontrol.query_cancel", ".get_first_ctaid .v4", ".b32 .b128", "=d*v, response:t2:loose",
                       PURE, {SINCE(8, 6), SM(100)}},
    {"clusterlaunchcontrol.query_cancel", ".get_first_ctaid::x|.get_first_ctaid::y|.get_first_ctaid::z",
                       ".b32 .b128", "=d, response:t2:loose", PURE, {SINCE(8, 6), SM(100)}},
    GATE("clusterlaunchcontrol", ".multicast::cluster::all", SINCE(8, 6), ONLY(BLACKWELL)),

    /* Barriers in memory */
    {"mbarrier.init",             "{" LAYOUT "} {" SHARED_CTA "}", ".b64",
                        "[barrier:.shared], count:u32:1..1048575", WRITES, {SINCE(7, 0), SM(80)}},
    {"mbarrier.inval", "{" SHARED_CTA "}", ".b64", "[barrier:.shared]", WRITES, {SINCE(7, 0), SM(80)}},
    {"mbarrier.expect_tx mbarrier.complete_tx", "{.relaxed} {.cta|.cluster} {" SHARED "}", ".b64",
                        "[barrier:.shared], bytes:u32", MBARRIER, {SINCE(8, 0), SM(90)}},
    {ARRIVES,                     RELEASE "{" SHARED_CTA "}", ".b64",
                        "=state:u64/=_, [barrier:.shared], count:u32:loose?",
                        MBARRIER, {SINCE(7, 0), SM(80)}},
    {ARRIVES,                     RELEASE ".shared::cluster", ".b64",
                        "=_, [barrier:.shared], count:u32:loose?", MBARRIER, {SINCE(8, 0), SM(90)}},
    {ARRIVES,                     ".noComplete {.release} {.cta} {" SHARED_CTA "}", ".b64",
                        "=state:u64/=_, [barrier:.shared], count:u32:1..4294967295:loose",
                        MBARRIER, {SINCE(7, 0), SM(80)}},
    {ARRIVES_TX,                  RELEASE "{" SHARED_CTA "}", ".b64",
                        "=state:u64/=_, [barrier:.shared], bytes:u32", MBARRIER, {SINCE(8, 0), SM(90)}},
    {ARRIVES_TX,                  RELEASE ".shared::cluster", ".b64", "=_, [barrier:.shared], bytes:u32",
                        MBARRIER, {SINCE(8, 0), SM(90)}},
    {"mbarrier.test_wait", ACQUIRE, ".b64", TESTED("state:u64"), READS | ORDERS, {SINCE(7, 0), SM(80)}},
    {"mbarrier.test_wait",        ACQUIRE ".phase_type::primary", ".b64", REPORTED("state:u64"),
                        READS | ORDERS, {SINCE(9, 3), SM(90)}},
    {"mbarrier.test_wait.parity", ACQUIRE "{.phase_type::conditional}", ".b64", TESTED("parity:u32:0..1"),
                        READS | ORDERS, {SINCE(7, 1), SM(80)}},
    {"mbarrier.test_wait.parity", ACQUIRE ".phase_type::primary", ".b64", REPORTED("parity:u32"),
                        READS | ORDERS, {SINCE(9, 3), SM(90)}},
    {"mbarrier.try_wait",         ACQUIRE, ".b64", TESTED("state:u64, time:u32?"),
                        READS | ORDERS, {SINCE(7, 8), SM(90)}},
    {"mbarrier.try_wait",         ACQUIRE ".phase_type::primary", ".b64", REPORTED("state:u64, time:u32?"),
                        READS | ORDERS, {SINCE(9, 3), SM(90)}},
    {"mbarrier.try_wait.parity",  ACQUIRE "{.phase_type::conditional}", ".b64",
                        TESTED("parity:u32:0..1, time:u32?"), READS | ORDERS, {SINCE(7, 8), SM(90)}},
    {"mbarrier.try_wait.parity",  ACQUIRE ".phase_type::primary", ".b64", REPORTED("parity:u32, time:u32?"),
                        READS | ORDERS, {SINCE(9, 3), SM(90)}},
    {"mbarrier.pending_count",    "{.layout::v0}", ".b64", "=count:u32, state", PURE, {SINCE(7, 0), SM(80)}},
    {"mbarrier.check_layout",     LAYOUT " {" SHARED_CTA "}", ".b64", "=p:pred, [barrier:.shared]",
                        READS, {SINCE(9, 3), SM(90)}},
    NEVER("mbarrier",            ".acquire|.release|.relaxed !.cta|.cluster"),
    NEVER("mbarrier",            ".cta|.cluster !.acquire|.release|.relaxed"),
    GATE("mbarrier",             ".shared::cta",                           SINCE(7, 8)),
    GATE("mbarrier",             ".release|.acquire|.cta",                 SINCE(8, 0), SM(80)),
    GATE("mbarrier",             ".cluster",                               SINCE(8, 0), SM(90)),
    GATE("mbarrier",             ".arrive*|.test_wait|.try_wait .relaxed", SINCE(8, 6), SM(90)),
    GATE("mbarrier",             ".layout::*|.phase_type::*",              SINCE(9, 3), SM(90)),
    GATE_WITH("mbarrier.arrive", "", "_", "with no result",                SINCE(7, 1), SM(80)),
    GATE_WITH(ARRIVES,           "!.noComplete", "count", "with a count",  SINCE(7, 8), SM(90)),
};
// clang-format on

FAMILY(sync_family, rows);
