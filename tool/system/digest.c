#include "tool/system/digest.h"

#include <inttypes.h>
#include <stdio.h>
#include <xxhash.h>

void digest_add(Digest *digest, Text text) {
    XXH128_hash_t both[] = {{digest->low, digest->high}, XXH3_128bits(text.data, text.length)};
    XXH128_hash_t sum = XXH3_128bits(both, sizeof both);
    *digest = (Digest){sum.low64, sum.high64};
}

DigestName digest_name(Digest digest) {
    DigestName name;
    snprintf(name.text, sizeof name.text, "%016" PRIx64 "%016" PRIx64, digest.high, digest.low);
    return name;
}
