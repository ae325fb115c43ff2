#include "audit/read/code.h"

/* From sm_70 on, an instruction has 16 bytes, and its low 9 bits say what it does. */
enum { INSTRUCTION_SIZE = 16, OPCODE_MASK = 0x1FF, FIRST_ARCHITECTURE = 70 };
enum { OP_NOP = 0x118, OP_CALL = 0x143, OP_BRANCH = 0x147, OP_TRAP = 0x15C };
enum { OP_FIRST_STORE = 0x185, OP_STORE_LOCAL = 0x187, OP_LAST_ATOMIC = 0x1A9 };
enum { OP_LOAD_CONSTANT = 0x182, OP_LOAD_UNIFORM = 0x1AC };

/* The next 3 bits give the form of the operands. Two forms have a constant, as bank and offset. */
enum { FORM_AT = 9, FORM_CONSTANT_LAST = 3, FORM_CONSTANT_FIRST = 5, OFFSET_AT = 38, BANK_AT = 54 };
/* Bytes of a load: the register that is added to the offset, and its width, shifted by one bit. */
enum { INDEX_BYTE = 3, NO_INDEX = 0xFF, WIDTH_BYTE = 9, WIDTH_128 = 6 };

/* The most instructions of an empty kernel, and of one that only prints, asserts or traps. */
enum { EMPTY_INSTRUCTIONS = 4, REFUSAL_INSTRUCTIONS = 32 };

static uint64_t opcode_at(Region code, uint64_t index) {
    return region_number(code, index * INSTRUCTION_SIZE, 2) & OPCODE_MASK;
}

/* Stores, atomics and reductions, of any address space but the stack, where printf's arguments go.
 */
static bool is_write(uint64_t opcode) {
    return opcode >= OP_FIRST_STORE && opcode <= OP_LAST_ATOMIC && opcode != OP_STORE_LOCAL;
}

bool code_is_stub(const Cubin *cubin, Region code) {
    uint64_t count = code.size / INSTRUCTION_SIZE;
    if (cubin->architecture < FIRST_ARCHITECTURE)
        return count <= EMPTY_INSTRUCTIONS;
    /* Code ends in a branch to itself, and then as many NOPs as its alignment needs. */
    while (count && opcode_at(code, count - 1) == OP_NOP)
        count--;
    count -= count && opcode_at(code, count - 1) == OP_BRANCH;
    if (count > REFUSAL_INSTRUCTIONS)
        return false;
    bool refuses = false, stores = false;
    for (uint64_t i = 0; i < count; i++) {
        refuses |= opcode_at(code, i) == OP_TRAP || opcode_at(code, i) == OP_CALL;
        stores |= is_write(opcode_at(code, i));
    }
    return !stores && (refuses || count <= EMPTY_INSTRUCTIONS);
}

/* Where bank 0 has the base from which code makes pointers to __constant__ variables. */
static uint64_t variables_base_at(uint32_t architecture) {
    if (architecture < 90)
        return 0x50;
    return architecture < 100 ? 0xD0 : 0x120;
}

/* An index may reach any part of a bank. */
static uint64_t hash_address(Globals *globals, const unsigned char *instruction, uint64_t opcode,
                             uint64_t offset) {
    if ((opcode == OP_LOAD_CONSTANT || opcode == OP_LOAD_UNIFORM) &&
        instruction[INDEX_BYTE] != NO_INDEX)
        return globals_hash_addresses(globals);
    bool is_pair = opcode == OP_LOAD_UNIFORM && (instruction[WIDTH_BYTE] >> 1 & 7) == WIDTH_128;
    return globals_hash_address(globals, offset / ADDRESS_SIZE) +
           (is_pair ? 3 * globals_hash_address(globals, offset / ADDRESS_SIZE + 1) : 0);
}

/* For the same reason, __constant__ variables count all or none. */
static uint64_t hash_operand(Globals *globals, const unsigned char *instruction, uint64_t bits) {
    uint64_t opcode = bits & OPCODE_MASK, form = bits >> FORM_AT & 7, bank = bits >> BANK_AT & 0x1F;
    uint64_t offset = bits >> (OFFSET_AT - (opcode == OP_LOAD_UNIFORM)) & 0xFFFF;
    if (form != FORM_CONSTANT_FIRST && form != FORM_CONSTANT_LAST)
        return 0;
    if (bank == BANK_ADDRESSES)
        return hash_address(globals, instruction, opcode, offset);
    bool is_base = bank == 0 && offset == variables_base_at(globals->cubin->architecture);
    return bank == BANK_VARIABLES || is_base ? globals_hash_variables(globals) : 0;
}

/* Whether an instruction may have this bank and these bits below it. Both constant forms are odd.
 */
static bool may_name(uint64_t bits, uint64_t bank, uint64_t offset_mask, uint64_t offset) {
    const uint64_t odd = (uint64_t)1 << FORM_AT;
    return (bits & ((uint64_t)0x1F << BANK_AT | offset_mask | odd)) ==
           (bank << BANK_AT | offset | odd);
}

uint64_t code_hash_banks(Globals *globals, Region code) {
    if (!globals->variables && !globals->addresses)
        return 0;
    globals->reads_all = globals->cubin->architecture < FIRST_ARCHITECTURE;
    if (globals->reads_all)
        return globals_hash_variables(globals) + globals_hash_addresses(globals);
    uint64_t hash = 0, base = variables_base_at(globals->cubin->architecture);
    const uint64_t offsets = (uint64_t)0xFFFF << OFFSET_AT;
    bool has_variables = globals->variables;
    for (size_t at = 0; code.size - at >= INSTRUCTION_SIZE; at += INSTRUCTION_SIZE) {
        uint64_t bits = region_word(code.bytes + at);
        /* Every instruction of a library comes by here, so a few comparisons turn most away. */
        if (may_name(bits, BANK_ADDRESSES, 0, 0) ||
            (has_variables && (may_name(bits, BANK_VARIABLES, 0, 0) ||
                               may_name(bits, 0, offsets, base << OFFSET_AT) ||
                               may_name(bits, 0, offsets >> 1, base << (OFFSET_AT - 1)))))
            hash += hash_operand(globals, code.bytes + at, bits) * (at + 1);
    }
    return hash;
}
