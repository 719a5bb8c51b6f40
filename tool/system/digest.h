/* A 128-bit hash of several texts, for the keys of caches. */
#ifndef TOOL_SYSTEM_DIGEST_H
#define TOOL_SYSTEM_DIGEST_H

#include "base/text.h"

/* All zeros is the digest of nothing. */
typedef struct {
    uint64_t low, high;
} Digest;

typedef struct {
    char text[2 * sizeof(Digest) + 1];
} DigestName;

/* Where one text ends and the next begins counts too. */
void digest_add(Digest *digest, Text text);
/* In hexadecimal. */
DigestName digest_name(Digest digest);

#endif
