/* The features of everything but instructions: directives, declarations, functions and sections. */
#include "check/gates/feature_scan.h"
#include "tree/constant.h"
#include "tree/declaration.h"

static void use_construct(FeatureScan *scan, Construct construct, Span span) {
    const NamedGate *row = construct_gate(construct);
    scan_use(scan, row->name, row->gate, span);
}

static void use_word(FeatureScan *scan, NameId word, Span span) {
    if (word >= DIRECTIVE_COUNT)
        scan_unknown(scan, "the directive", name_text(scan->module, word), span);
    else if (word)
        scan_use(scan, directive_spelling(word), directive_gate(word), span);
}

static void use_statement_word(FeatureScan *scan, const Statement *statement) {
    if (statement->name >= DIRECTIVE_COUNT || scan_wants(scan, directive_gate(statement->name)))
        use_word(scan, statement->name, statement_name_span(scan->module, statement));
}

/* `row` is what a table has for the word. */
static void use_row(FeatureScan *scan, const char *kind, Text word, const NamedGate *row, Span span) {
    if (!row)
        scan_unknown(scan, kind, word, span);
    else if (scan_wants(scan, row->gate))
        scan_use(scan, arena_format(scan->arena, "%s %s", kind, row->name), row->gate, span);
}

/* The leaf that an operand starts with. */
static const Operand *first_leaf(const Operand *operand) {
    while (!operand_is_leaf(operand) && operand->value)
        operand++;
    return operand;
}

static Text first_word(const FeatureScan *scan, const Operand *operand) {
    operand = first_leaf(operand);
    return operand_is_leaf(operand) ? operand_text(scan->module, operand) : TEXT("");
}

static void scan_target(FeatureScan *scan, const Statement *statement) {
    for_each_operand (operand, statement) {
        Text word = first_word(scan, operand);
        Target target;
        if (!target_parse(word, &target)) {
            use_row(scan, "the target option", word, target_option_gate(word), operand->span);
            continue;
        }
        Gate gate = {.version = (uint16_t)target_lowest_version(target)};
        if (!gate.version)
            scan_unknown(scan, "the target", word, operand->span);
        else if (scan_wants(scan, gate))
            scan_use(scan, arena_format(scan->arena, ".target %s", target_name(target).text), gate,
                     operand->span);
    }
}

/* ptxas applies a pragma's gate only in a body. */
static void scan_pragma(FeatureScan *scan, const Statement *statement, bool in_body) {
    for_each_operand (operand, statement) {
        if (operand->kind != OPERAND_STRING)
            continue;
        Text quoted = operand_text(scan->module, operand), pragma = {quoted.data + 1, quoted.length - 2};
        const NamedGate *row = pragma_gate(pragma);
        if (in_body || !row)
            use_row(scan, "the pragma", pragma, row, operand->span);
    }
}

static void scan_plain_directive(FeatureScan *scan, const Statement *statement, bool in_body) {
    use_statement_word(scan, statement);
    if (statement->name == DIRECTIVE_TARGET)
        scan_target(scan, statement);
    else if (statement->name == DIRECTIVE_PRAGMA)
        scan_pragma(scan, statement, in_body);
    else if (statement->name == DIRECTIVE_FILE && statement_operand_count(statement) > 1)
        use_construct(scan, CONSTRUCT_FILE_STAMP, statement->span);
    else if (statement->name == DIRECTIVE_LOC && statement_operand_count(statement) > 1)
        use_construct(scan, CONSTRUCT_INLINED_AT, statement->span);
    else if (statement->name == DIRECTIVE_VERSION && !version_is_known(scan->module->version))
        scan_unknown(scan, "the version", first_word(scan, statement->operands), statement->operands->span);
}

static void scan_attributes(FeatureScan *scan, const Operand *apply) {
    for_each_child (child, apply) {
        Text word = first_word(scan, child);
        if (child > apply + 1)
            use_row(scan, "the attribute", word, attribute_gate(word), child->span);
    }
}

static bool is_opaque_type(NameId type) {
    return type == DIRECTIVE_TEXREF || type == DIRECTIVE_SAMPLERREF || type == DIRECTIVE_SURFREF;
}

/* ptxas holds these types to their gates only outside an array, or a vector. */
static bool is_hidden_type(const Module *module, const Statement *statement, NameId word) {
    if (word == DIRECTIVE_F16X2)
        return declaration_read(statement).lanes > 1;
    if (word != DIRECTIVE_B128 && !is_opaque_type(word))
        return false;
    for_each_declarator(declarator, statement) {
        if (!declarator_read(module, declarator).is_array)
            return false;
    }
    return true;
}

/* The qualifiers of a declaration or of a function's head. */
static void scan_qualifiers(FeatureScan *scan, const Statement *statement) {
    for_each_operand (operand, statement) {
        if (operand->kind == OPERAND_QUALIFIER && !is_hidden_type(scan->module, statement, operand->value))
            use_word(scan, operand->value, operand->span);
        else if (operand->kind == OPERAND_APPLY)
            scan_attributes(scan, operand);
    }
}

static bool names_something(const Operand *operand) {
    for (const Operand *node = operand; node < operand_next(operand); node++)
        if (operand_is_identifier(node))
            return true;
    return false;
}

static Construct construct_of_address(const FeatureScan *scan, const Operand *name) {
    const Symbol *function = symbols_find(scan->symbols, name->value);
    if (!function || name_facts(scan->module, name->value)->declared_locally)
        return CONSTRUCT_INITIAL_VARIABLE;
    return function->is_kernel ? CONSTRUCT_INITIAL_KERNEL : CONSTRUCT_INITIAL_FUNCTION;
}

static void scan_initializer(FeatureScan *scan, const Operand *initializer) {
    const Operand *mask_end = initializer;
    for (const Operand *node = initializer; node < operand_next(initializer); node++) {
        if (operand_is_identifier(node)) {
            use_construct(scan, construct_of_address(scan, node), node->span);
        } else if (node->kind == OPERAND_APPLY && node[1].kind == OPERAND_NAME) {
            use_construct(scan, CONSTRUCT_GENERIC, node->span);
            node++;
        } else if (node->kind == OPERAND_APPLY && node >= mask_end) {
            use_construct(scan, names_something(node) ? CONSTRUCT_ADDRESS_MASK : CONSTRUCT_INTEGER_MASK,
                          node->span);
            mask_end = operand_next(node);
        }
    }
}

static void scan_module_variables(FeatureScan *scan, const Statement *statement) {
    if (statement->name == DIRECTIVE_REG || statement->name == DIRECTIVE_LOCAL)
        use_construct(scan, CONSTRUCT_MODULE_LOCAL, statement->span);
    for_each_declarator(declarator, statement) {
        const Operand *name = declarator_name(declarator);
        if (name->kind == OPERAND_NAME)
            scan->variables[name->value] = statement;
    }
}

static void scan_declaration(FeatureScan *scan, const Statement *statement) {
    if (statement->name == DIRECTIVE_TEX && !statement->node_count)
        use_statement_word(scan, statement);
    scan_qualifiers(scan, statement);
    for_each_operand (operand, statement)
        if (operand->kind == OPERAND_ASSIGN)
            scan_initializer(scan, operand_next(operand + 1));
}

/* Where a kernel's parameter ends, if the one before it ends at `offset`. */
static uint64_t place_parameter(const Module *module, const Statement *parameter, uint64_t offset) {
    Declaration declaration = declaration_read(parameter);
    uint64_t size = declaration.bits / 8ULL * declaration.lanes, alignment = size, stated;
    for_each_operand (operand, parameter) {
        /* An .align after .ptr is of what the pointer points at. */
        if (operand->kind == OPERAND_QUALIFIER && operand->value == DIRECTIVE_PTR)
            break;
        if (operand->kind == OPERAND_SEQUENCE && operand_integer(module, operand + 2, &stated))
            alignment = stated;
    }
    uint64_t count = declaration.declarators ? declarator_read(module, declaration.declarators).count : 0;
    if (count > HUGE_PARAMETERS || alignment > HUGE_PARAMETERS)
        return offset + (count > HUGE_PARAMETERS ? HUGE_PARAMETERS + 1 : size * count);
    return (alignment ? (offset + alignment - 1) / alignment * alignment : offset) + size * count;
}

static void scan_kernel(FeatureScan *scan, const Function *kernel) {
    if (!kernel->has_body && kernel->linkage != DIRECTIVE_EXTERN)
        use_construct(scan, CONSTRUCT_KERNEL_DECLARATION, kernel->name_span);
    if (kernel->parameters.count)
        use_construct(scan, CONSTRUCT_KERNEL_PARAMETERS, kernel->name_span);
    if (!kernel->has_body || !scan_wants(scan, construct_gate(CONSTRUCT_HUGE_PARAMETERS)->gate))
        return;
    uint64_t size = 0;
    for_each_statement (parameter, &kernel->parameters)
        size = place_parameter(scan->module, parameter, size);
    if (size > LARGE_PARAMETERS)
        use_construct(scan, size > HUGE_PARAMETERS ? CONSTRUCT_HUGE_PARAMETERS : CONSTRUCT_LARGE_PARAMETERS,
                      kernel->name_span);
}

static void scan_pointer(FeatureScan *scan, const Statement *parameter) {
    bool is_pointer = false;
    for_each_operand (operand, parameter) {
        if (operand->kind != OPERAND_QUALIFIER)
            continue;
        if (is_pointer && is_opaque_type(operand->value))
            use_construct(scan, CONSTRUCT_OPAQUE_POINTER, operand->span);
        is_pointer |= operand->value == DIRECTIVE_PTR;
    }
}

static void scan_parameters(FeatureScan *scan, const Function *function, const StatementList *parameters) {
    for_each_statement (parameter, parameters) {
        if (parameter->kind != STATEMENT_DECLARATION)
            continue;
        /* ptxas lets this type through in a prototype. */
        if (function->kind != FUNCTION_PROTOTYPE || declaration_read(parameter).type != DIRECTIVE_B128)
            scan_qualifiers(scan, parameter);
        scan_pointer(scan, parameter);
        if (function->kind == FUNCTION_KERNEL || parameter->name != DIRECTIVE_PARAM)
            continue;
        use_construct(scan, CONSTRUCT_FUNCTION_PARAMETER, parameter->span);
        for_each_operand (operand, parameter)
            if (operand->kind == OPERAND_INDEX && operand_size(operand) == 2)
                use_construct(scan, CONSTRUCT_UNSIZED_PARAMETER, operand->span);
    }
}

static void scan_function(FeatureScan *scan, const Function *function) {
    scan_qualifiers(scan, &function->head);
    scan_parameters(scan, function, &function->results);
    scan_parameters(scan, function, &function->parameters);
    for_each_statement (directive, &function->directives)
        scan_directive(scan, directive, false);
    if (function->kind == FUNCTION_KERNEL)
        scan_kernel(scan, function);
}

static void scan_section_value(FeatureScan *scan, const Operand *value) {
    if (value->kind == OPERAND_NEGATE)
        use_construct(scan, CONSTRUCT_SECTION_NEGATIVE, value->span);
    else if (value->kind == OPERAND_ADD && value[1].kind <= OPERAND_QUALIFIER)
        use_construct(scan, CONSTRUCT_SECTION_OFFSET, value->span);
    else if (value->kind == OPERAND_SUBTRACT && operand_is_identifier(operand_next(value + 1)))
        use_construct(scan, CONSTRUCT_SECTION_DIFFERENCE, value->span);
}

static void scan_section(FeatureScan *scan, const Section *section) {
    use_word(scan, DIRECTIVE_SECTION, section->name.span);
    for_each_statement (statement, &section->body) {
        if (statement->kind == STATEMENT_LABEL)
            use_construct(scan, CONSTRUCT_SECTION_LABEL, statement->span);
        else if (statement->kind == STATEMENT_UNKNOWN)
            use_statement_word(scan, statement);
        else if (statement->kind == STATEMENT_DIRECTIVE)
            for_each_operand (value, statement)
                scan_section_value(scan, value);
    }
}

void scan_directive(FeatureScan *scan, const Statement *statement, bool in_body) {
    switch (statement->kind) {
    case STATEMENT_DIRECTIVE:
        scan_plain_directive(scan, statement, in_body);
        break;
    case STATEMENT_DECLARATION:
        scan_declaration(scan, statement);
        if (!in_body)
            scan_module_variables(scan, statement);
        break;
    case STATEMENT_FUNCTION:
        scan_function(scan, statement->function);
        break;
    case STATEMENT_SECTION:
        scan_section(scan, statement->section);
        break;
    case STATEMENT_UNKNOWN:
        use_statement_word(scan, statement);
        break;
    default:
        break;
    }
}
