#include "check/abi/trace.h"

#include "tree/access.h"

/* A function's address; or whatever a register always holds; or, if it is neither, anything. */
typedef struct {
    const Symbol *function;
    uint32_t held_by; /* Binding.index + 1 */
} Pointer;

typedef struct {
    bool written;
    Pointer always; /* what every write gives it */
    Pointer latest; /* what it holds, for as long as `run` lasts */
    uint32_t run;
} Register;

/* A pointer that a call goes through or passes. What it is may be known only at the end of the body. */
typedef struct {
    Trace trace;
    Pointer pointer;
} Use;

typedef struct {
    Arena *arena;
    Module *module;
    const Symbols *symbols;
    ScopeWalker *scope;
    VECTOR(Register) registers; /* by Binding.index */
    uint32_t run;               /* counts the stretches of code that no label enters, from 1 */
    VECTOR(Use) uses;
    size_t settled; /* the uses after these are stores of arguments, which wait for their call */
} Tracer;

static Register *register_of(Tracer *tracer, Binding binding) {
    while (tracer->registers.count <= binding.index)
        VECTOR_PUSH(tracer->arena, &tracer->registers, (Register){0});
    return &tracer->registers.items[binding.index];
}

static Pointer read_pointer(Tracer *tracer, const Operand *operand) {
    if (!operand || !operand_is_identifier(operand))
        return (Pointer){0};
    Binding binding = scope_find(tracer->scope, operand);
    if (!binding.statement)
        return (Pointer){.function = symbols_find(tracer->symbols, operand->value)};
    const Register *held = register_of(tracer, binding);
    return held->run == tracer->run ? held->latest : (Pointer){.held_by = binding.index + 1};
}

static void write_pointer(Tracer *tracer, const Operand *identifier, Pointer value, bool guarded) {
    Register *held = register_of(tracer, scope_find(tracer->scope, identifier));
    bool agrees = held->always.function == value.function && held->always.held_by == value.held_by;
    *held = (Register){.written = true,
                       .always = !held->written || agrees ? value : (Pointer){0},
                       .latest = value,
                       .run = guarded ? 0 : tracer->run};
}

static bool is_copy(const Module *module, const Statement *statement) {
    Text mnemonic = statement_instruction(module, statement)->mnemonic;
    return text_is(mnemonic, "mov") || text_is(mnemonic, "cvta");
}

static void follow_write(Tracer *tracer, const Statement *statement, const Operand *written) {
    Pointer value = {0};
    bool is_whole = written->kind == OPERAND_REGISTER ||
                    (written->kind == OPERAND_NAME && !name_suffix(tracer->module, written->value).length);
    if (is_whole && is_copy(tracer->module, statement))
        value = read_pointer(tracer, statement_operand(statement, 1));
    for (const Operand *node = written; node < operand_next(written); node++)
        if (operand_is_identifier(node))
            write_pointer(tracer, node, value, statement->guarded);
}

static void follow(Tracer *tracer, const Statement *statement) {
    uint32_t index = 0;
    for (const Operand *operand = statement_operand(statement, 0);
         operand && operand < statement->operands + statement->node_count; operand = operand_next(operand))
        if (statement_access(tracer->module, statement, index++) & ACCESS_WRITE)
            follow_write(tracer, statement, operand);
}

static void add_use(Tracer *tracer, const Operand *operand, bool is_argument) {
    Pointer pointer = read_pointer(tracer, operand);
    if (pointer.function || pointer.held_by)
        VECTOR_PUSH(tracer->arena, &tracer->uses, (Use){{.is_argument = is_argument}, pointer});
}

static void add_call(Tracer *tracer, const Statement *statement, const Call *call) {
    if (call->indirect)
        add_use(tracer, call->target, false);
    const Operand *arguments = operand_next(call->target);
    if (arguments < statement->operands + statement->node_count && arguments->kind == OPERAND_PARENTHESES)
        for_each_child (argument, arguments)
            add_use(tracer, argument, true);
    while (tracer->settled < tracer->uses.count)
        tracer->uses.items[tracer->settled++].trace.call = call;
}

/* A result is stored in the same way as an argument, but a ret follows it. */
static void watch_arguments(Tracer *tracer, const Statement *statement) {
    if (statement_role(tracer->module, statement) == ROLE_RETURN)
        tracer->uses.count = tracer->settled;
    else if (text_starts_with(name_text(tracer->module, statement->name), TEXT("st.param")))
        add_use(tracer, statement_operand(statement, 1), true);
}

static void receive_parameters(Tracer *tracer, const Function *function) {
    for_each_statement (parameter, &function->parameters)
        for_each_node (node, parameter)
            if (operand_is_identifier(node))
                write_pointer(tracer, node, (Pointer){0}, false);
}

/* Each link of a chain of copies is cut as it is passed, which ends a cycle and spares a second walk. */
static const Symbol *resolve(Tracer *tracer, Pointer pointer) {
    VECTOR(Register *) path = {0};
    while (pointer.held_by) {
        Register *held = &tracer->registers.items[pointer.held_by - 1];
        VECTOR_PUSH(tracer->arena, &path, held);
        pointer = held->always;
        held->always = (Pointer){0};
    }
    for_each_item (held, &path)
        (*held)->always = pointer;
    return pointer.function;
}

Traces trace_calls(Arena *arena, Module *module, const Symbols *symbols, ScopeWalker *scope,
                   const Symbol *caller) {
    Tracer tracer = {.arena = arena, .module = module, .symbols = symbols, .scope = scope, .run = 1};
    const Call *calls = caller->references.calls.items;
    size_t count = caller->references.calls.count, next = 0;
    const StatementList *body = &caller->definition->body;

    scope_enter(scope, caller->definition);
    receive_parameters(&tracer, caller->definition);
    for (uint32_t i = 0; i < body->count; i++) {
        Statement *statement = &body->items[i];
        scope_step(scope, statement);
        if (next < count && calls[next].statement == i)
            add_call(&tracer, statement, &calls[next++]);
        if (statement->kind == STATEMENT_INSTRUCTION) {
            watch_arguments(&tracer, statement);
            follow(&tracer, statement);
        } else if (statement->kind == STATEMENT_LABEL) {
            tracer.run += i + 1 == body->count || statement[1].kind != STATEMENT_FUNCTION;
        }
    }

    Traces traces = {0};
    for_each_item (use, &tracer.uses) {
        use->trace.function = resolve(&tracer, use->pointer);
        if (use->trace.call && use->trace.function)
            VECTOR_PUSH(arena, &traces, use->trace);
    }
    return traces;
}
