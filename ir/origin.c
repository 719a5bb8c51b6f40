#include "ir/origin.h"

enum { MAX_DISTANCE = 1 << 24 };

static const Origin none = {0};

/* Bits of the first source that an operation takes out and extends. */
typedef struct {
    uint64_t start, length;
    bool is_signed;
} Field;

static bool is_address(Origin origin) {
    return origin.kind == ORIGIN_ADDRESS || origin.kind == ORIGIN_GENERIC_ADDRESS;
}

Origin origin_moved(Origin address, int64_t distance) {
    if (!is_address(address) || distance < -MAX_DISTANCE - (int64_t)address.offset ||
        distance > MAX_DISTANCE - (int64_t)address.offset)
        return none;
    address.offset += (int32_t)distance;
    return address;
}

static Origin moved_by(Origin address, Range distance, unsigned bits) {
    return range_is_constant(distance) ? origin_moved(address, sign_extended(distance.low, bits)) : none;
}

/* prmt of a register and 0 is how LLVM takes out a byte. */
static Field permuted_field(Range zeros, Range selector) {
    uint64_t byte = selector.low & 3;
    if (!range_is_constant(selector))
        return (Field){0};
    if (selector.low == 0x8880 + 0x1111 * byte)
        return (Field){8 * byte, 8, true};
    return selector.low == 0x7770 + byte && !zeros.high ? (Field){8 * byte, 8, false} : (Field){0};
}

static Field converted_field(Operation operation, unsigned register_bits) {
    if (operation.bits >= operation.result_bits)
        return (Field){0, operation.result_bits, operation.result_signed};
    return register_bits == operation.result_bits ? (Field){0, operation.bits, operation.is_signed}
                                                  : (Field){0};
}

/* Of length 0 if there is none. */
static Field field_of(Operation operation, const Range *ranges, unsigned register_bits) {
    uint64_t second = ranges[1].low;
    if (operation.kind == OPERATION_CONVERT && !operation.saturates)
        return converted_field(operation, register_bits);
    if (operation.kind == OPERATION_PERMUTE)
        return permuted_field(ranges[1], ranges[2]);
    if (!range_is_constant(ranges[1]))
        return (Field){0};
    if (operation.kind == OPERATION_SHIFT_RIGHT && second < operation.bits)
        return (Field){second, operation.bits - second, operation.is_signed};
    if (operation.kind == OPERATION_AND && second == all_ones(bit_length(second)))
        return (Field){0, bit_length(second), false};
    if (operation.kind == OPERATION_EXTRACT && range_is_constant(ranges[2]) &&
        second + ranges[2].low <= operation.bits)
        return (Field){second, ranges[2].low, operation.is_signed};
    return (Field){0};
}

static Origin narrowed(Origin bytes, Field field, unsigned register_bits) {
    uint64_t first = field.start / 8, count = field.length / 8;
    if (bytes.kind != ORIGIN_BYTES || !count || (field.start | field.length) % 8 || first >= bytes.size)
        return none;
    if (first + count <= bytes.size)
        bytes.is_signed = field.is_signed;
    else if (bytes.is_signed && !field.is_signed && field.length < register_bits)
        return none; /* copies of the sign, and zeros above them */
    else
        count = bytes.size - first;
    bytes.offset += (int32_t)first;
    bytes.size = count;
    return bytes;
}

static Origin origin_of(Operation operation, const Range *ranges, const Origin *origins, unsigned bits) {
    Origin first = origins[0];
    bool fits_space = first.kind == (operation.is_generic ? ORIGIN_GENERIC_ADDRESS : ORIGIN_ADDRESS);
    switch (operation.kind) {
    case OPERATION_MOVE:
        return first;
    case OPERATION_SELECT:
        if (range_is_constant(ranges[2]))
            return origins[!ranges[2].low];
        return origin_equals(first, origins[1]) ? first : none;
    case OPERATION_ADD:
        if (operation.saturates)
            return none;
        return is_address(first) ? moved_by(first, ranges[1], bits) : moved_by(origins[1], ranges[0], bits);
    case OPERATION_CONVERT_ADDRESS:
        first.kind = operation.is_generic ? ORIGIN_ADDRESS : ORIGIN_GENERIC_ADDRESS;
        return fits_space ? first : none;
    case OPERATION_LOAD:
        if (!fits_space || first.offset < 0)
            return none;
        return (Origin){first.offset, first.parameter, ORIGIN_BYTES, operation.bits / 8, operation.is_signed};
    default:
        return narrowed(first, field_of(operation, ranges, bits), bits);
    }
}

static bool known_value(Origin origin, const Facts *facts, uint64_t *value) {
    BytesFact wanted = {origin.parameter, (uint32_t)origin.offset, origin.size, 0};
    if (origin.kind != ORIGIN_BYTES || !facts_of_bytes(facts, &wanted))
        return false;
    *value = extended(wanted.bits, 8 * origin.size, origin.is_signed);
    return true;
}

Origin origin_compute(Operation operation, const Range ranges[MAX_SOURCES], const Origin origins[MAX_SOURCES],
                      unsigned register_bits, const Facts *facts, Range *range) {
    uint64_t value;
    Origin origin = origin_of(operation, ranges, origins, register_bits);
    if (known_value(origin, facts, &value)) {
        *range = range_of(value & all_ones(register_bits));
    } else if (operation.kind == OPERATION_AND && range_is_constant(ranges[1])) {
        Field masked = {0, (bit_length(ranges[1].low) + 7) & ~7U, false};
        if (known_value(narrowed(origins[0], masked, register_bits), facts, &value))
            *range = range_of(value & ranges[1].low);
    }
    return origin;
}
