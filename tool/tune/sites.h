/* The kernels of a profile as the inputs define them, each cut out of its module. */
#ifndef TOOL_TUNE_SITES_H
#define TOOL_TUNE_SITES_H

#include "tool/tune/log.h"
#include "tool/tune/shapes.h"
#include "tool/verify/assembler.h"

/* One definition. Several modules may have a kernel of one name. */
typedef struct {
    const Job *job;
    const char *name, *signature;
    NameId profiled; /* its id in Profile.names */
    Text text;       /* a module with just what bears on it, and no instrumentation or versions */
    bool is_relocatable, calls_outside;
    bool had_versions, lacks_original; /* in the input */
    Architectures built_for;           /* its target, and those of the cubins that came from it */
    Architectures unseen;              /* of the cubins beside it whose PTX is not embedded */
    Worth worths[MAX_COLUMNS];
    Directive types[MAX_COLUMNS]; /* of the parameters and fields that are worth something */
} Site;

/* A Job.result. */
typedef struct {
    VECTOR(Site) sites;
    VECTOR(const char *) kernels; /* the names of all, profiled or not */
} ModuleSites;

typedef struct {
    const Profile *profile;
    const Assembler *assembler;
} SiteSearch;

bool kernel_has_versions(const Module *module, const Function *kernel);

/* The visitor of a batch that only parses. The context is a SiteSearch. */
void sites_find(Job *job, void *context);

#endif
