#include "base/vector.h"
#include "isa/table/notation.h"

const RowFamily *table_family(size_t index) {
    static const RowFamily *const families[] = {
        &integer_family, &float_family,  &compare_family,     &move_family,    &memory_family,
        &convert_family, &copy_family,   &texture_family,     &control_family, &sync_family,
        &atomic_family,  &matrix_family, &tensor_core_family, &video_family,
    };
    return index < COUNT_OF(families) ? families[index] : NULL;
}

OpcodeRole opcode_role(Text mnemonic) {
    for_each_item (row, &control_family)
        if (row->role && mnemonic.length && row->names[0] == mnemonic.data[0] &&
            text_equals(mnemonic, (Text){row->names, strcspn(row->names, ". ")}))
            return row->role;
    return ROLE_OTHER;
}
