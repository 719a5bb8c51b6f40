#include "tool/binary/file_kind.h"

#include "tool/binary/bytes.h"

#include <ar.h>
#include <elf.h>

enum { TELLING_BYTES = 256 };

static FileKind elf_kind_of(Text start) {
    Elf64_Ehdr header;
    if (!bytes_load(start, 0, &header, sizeof header))
        return FILE_OBJECT; /* whose reader says what is wrong */
    if (header.e_machine == EM_CUDA)
        return FILE_CUBIN;
    return header.e_type == ET_REL ? FILE_OBJECT : FILE_LINKED;
}

Text dump_start(Text text) {
    text_take(&text, TEXT("\xEF\xBB\xBF"));
    while (text.length && isspace((unsigned char)text.data[0]))
        text = text_after(text, 1);
    return text;
}

FileKind file_kind(Extent bytes) {
    char first[TELLING_BYTES] = "";
    Text start = {first, bytes.length < sizeof first ? bytes.length : sizeof first};
    extent_read(bytes, 0, first, start.length);
    if (text_starts_with(start, TEXT(FATBIN_MAGIC)))
        return FILE_FATBIN;
    if (text_starts_with(start, TEXT(ELFMAG)))
        return elf_kind_of(start);
    if (text_starts_with(start, TEXT(ARMAG)))
        return FILE_ARCHIVE;
    if (text_starts_with(start, TEXT("!<thin>\n")))
        return FILE_THIN_ARCHIVE;
    start = dump_start(start);
    bool is_dump = text_starts_with(start, TEXT("Fatbin ")) || text_starts_with(start, TEXT("member "));
    return is_dump ? FILE_DUMP : FILE_OTHER;
}
