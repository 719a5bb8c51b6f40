/* One read and one comparison for each value, and a single branch. All threads of a launch go the same way.
 */
#include "rewrite/specialize_test.h"

#include "ir/launch_bounds.h"
#include "ir/parameters.h"
#include "tree/edit.h"

typedef struct {
    Module *module;
    Function *kernel;
    uint32_t place;
    Operand misses, narrow, wide; /* registers */
    bool has_compared;
} Tester;

static void add(Tester *tester, Statement statement) {
    edit_insert_before(tester->module, &tester->kernel->body, tester->place, statement);
}

static Statement statement_of(const Tester *tester, StatementKind kind, const char *name,
                              const Operand *nodes, uint32_t count) {
    return make_statement(tester->module, kind, name ? module_name(tester->module, name) : NO_NAME, nodes,
                          count, tester->kernel->name_span);
}

static Operand declare(Tester *tester, Directive type, const char *name) {
    Operand nodes[] = {make_leaf(OPERAND_QUALIFIER, DIRECTIVE_REG), make_leaf(OPERAND_QUALIFIER, type),
                       make_leaf(OPERAND_NAME, module_name(tester->module, name))};
    add(tester, statement_of(tester, STATEMENT_DECLARATION, ".reg", nodes, COUNT_OF(nodes)));
    return nodes[2];
}

static void compare(Tester *tester, bool is_wide, uint64_t wanted) {
    static const char *const opcodes[2][2] = {{"setp.ne.u32", "setp.ne.or.u32"},
                                              {"setp.ne.u64", "setp.ne.or.u64"}};
    Operand nodes[] = {tester->misses, is_wide ? tester->wide : tester->narrow,
                       make_unsigned(tester->module, wanted), tester->misses};
    add(tester, statement_of(tester, STATEMENT_INSTRUCTION, opcodes[is_wide][tester->has_compared], nodes,
                             3 + tester->has_compared));
    tester->has_compared = true;
}

static void test_size(Tester *tester, const char *special, uint32_t size) {
    Operand nodes[] = {tester->narrow, make_leaf(OPERAND_NAME, module_name(tester->module, special))};
    add(tester, statement_of(tester, STATEMENT_INSTRUCTION, "mov.u32", nodes, COUNT_OF(nodes)));
    compare(tester, false, size);
}

static uint64_t most_threads(const Tester *tester) {
    const Statement *bound = function_directive(tester->kernel, DIRECTIVE_MAXNTID);
    Dim3 block;
    bool is_bounded = bound && directive_dimensions(tester->module, bound, &block);
    return is_bounded && block_threads(block) < MAX_BLOCK_THREADS ? block_threads(block) : MAX_BLOCK_THREADS;
}

/* If no block of twice the size can launch, the dimensions of 1 follow from the others. */
static void test_block(Tester *tester, const uint32_t block[3]) {
    static const char *const specials[] = {"%ntid.x", "%ntid.y", "%ntid.z"};
    bool ones_follow = 2 * (uint64_t)block[0] * block[1] * block[2] > most_threads(tester);
    for (size_t i = 0; i < COUNT_OF(specials); i++)
        if (block[i] > 1 || !ones_follow)
            test_size(tester, specials[i], block[i]);
}

static void test_bytes(Tester *tester, const BytesFact *fact) {
    Parameter parameter = parameter_read(tester->module, tester->kernel, fact->parameter);
    add(tester,
        make_parameter_load(tester->module, &parameter, fact->offset, unsigned_type(fact->size),
                            fact->size == 8 ? tester->wide : tester->narrow, tester->kernel->name_span));
    compare(tester, fact->size == 8, fact->bits);
}

static void test_conditions(Tester *tester, const KernelVersion *version) {
    static const char *const grid_sizes[] = {"%nctaid.x", "%nctaid.y", "%nctaid.z"};
    const Conditions *conditions = &version->rule->conditions;
    if (conditions->ntid[0] && !function_directive(tester->kernel, DIRECTIVE_REQNTID))
        test_block(tester, conditions->ntid);
    for (size_t i = 0; i < COUNT_OF(grid_sizes) && conditions->nctaid[0]; i++)
        test_size(tester, grid_sizes[i], conditions->nctaid[i]);
    for_each_item (fact, &version->facts.bytes)
        test_bytes(tester, fact);
    /* The kernel's own bounds say all, and ptxas will drop the branch. */
    if (!tester->has_compared) {
        Operand nodes[] = {tester->misses, make_unsigned(tester->module, 0)};
        add(tester, statement_of(tester, STATEMENT_INSTRUCTION, "mov.pred", nodes, COUNT_OF(nodes)));
    }
}

void insert_version_test(Module *module, Function *kernel, uint32_t place, const KernelVersion *version,
                         NameId otherwise) {
    Tester tester = {module, kernel, .place = place};
    add(&tester, statement_of(&tester, STATEMENT_OPEN, NULL, NULL, 0));
    tester.misses = declare(&tester, DIRECTIVE_PRED, "%ptxrw_misses");
    tester.narrow = declare(&tester, DIRECTIVE_B32, "%ptxrw_word");
    for_each_item (fact, &version->facts.bytes)
        if (fact->size == 8 && !tester.wide.value)
            tester.wide = declare(&tester, DIRECTIVE_B64, "%ptxrw_wide");
    test_conditions(&tester, version);
    Operand nodes[] = {tester.misses, make_leaf(OPERAND_NAME, otherwise)};
    Statement branch = statement_of(&tester, STATEMENT_INSTRUCTION, "bra.uni", nodes, COUNT_OF(nodes));
    branch.guarded = true;
    add(&tester, branch);
    add(&tester, statement_of(&tester, STATEMENT_CLOSE, NULL, NULL, 0));
}
