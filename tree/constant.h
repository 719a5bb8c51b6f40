/* The values of integer literals and constant expressions. */
#ifndef TREE_CONSTANT_H
#define TREE_CONSTANT_H

#include "tree/tree.h"

/* The 64 bits of an integer expression. False if it names anything, holds a float, or has no
 * certain value (overflow in a literal, division by zero, a shift of 64 or more). */
bool operand_integer(const Module *module, const Operand *operand, uint64_t *value);

typedef struct {
    uint64_t size[3];
} Dim3;

/* Reads a .reqntid, .maxntid or .reqnctapercluster. Missing dimensions are 1. False unless it has
 * one to three integers, none of them 0. */
bool directive_dimensions(const Module *module, const Statement *directive, Dim3 *dimensions);

/* 0 to 3 for a name that ends in .x .y .z .w or .r .g .b .a. */
enum { COMPONENT_NONE = -1, COMPONENT_OTHER = -2 };
int name_component(const Module *module, NameId name);

#endif
