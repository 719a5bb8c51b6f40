/* Copies of a kernel's body, to be changed apart from it and then put in it, after its prologue. */
#ifndef IR_BODY_COPY_H
#define IR_BODY_COPY_H

#include "ir/analyser.h"
#include "ir/control_flow.h"

/* Why a body cannot be copied, and where. All zeros if it can. */
typedef struct {
    const char *reason;
    Span span;
} CopyObstacle;

CopyObstacle body_copy_obstacle(Analyser *analyser, Function *kernel);

/* A kernel that is in no module's lists. Its body has its own registers, and ends in a ret. It leaves out the
 * singles (ir/singles.h), and the labels that nothing jumps to. The others are `label_stem` and a number.
 * `flow` is the kernel's. The operands are in the module's arena, and the rest in `arena`. */
Function *body_copy(Arena *arena, Module *module, const Function *kernel, const ControlFlow *flow,
                    const char *label_stem);

#endif
