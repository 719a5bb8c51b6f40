/* Telling the kinds of file apart by their first bytes. */
#ifndef TOOL_BINARY_FILE_KIND_H
#define TOOL_BINARY_FILE_KIND_H

#include "tool/system/extent.h"

typedef enum {
    FILE_OTHER,
    FILE_FATBIN,
    FILE_OBJECT,
    FILE_LINKED, /* a shared library or an executable */
    FILE_CUBIN,
    FILE_ARCHIVE,
    FILE_THIN_ARCHIVE,
    FILE_DUMP,
} FileKind;

#define FATBIN_MAGIC "\x50\xED\x55\xBA"

FileKind file_kind(Extent bytes);

/* Without the byte-order mark and blank lines that a saved dump may start with. */
Text dump_start(Text text);

#endif
