/* Hashes of what the kernels of one cubin share: variables and constant banks. Equal code in two
 * cubins does the same only if what it refers to is equal too. */
#ifndef INSTGEN_AUDIT_READ_GLOBALS_H
#define INSTGEN_AUDIT_READ_GLOBALS_H

#include "binary/cubin.h"

/* The banks that belong to no one kernel: __constant__ variables, and the addresses of others. */
enum { BANK_VARIABLES = 3, BANK_ADDRESSES = 4, ADDRESS_SIZE = 8 };

/* Its hashes are computed on first use, and are 0 until then. */
typedef struct {
    const Cubin *cubin;
    size_t variables, addresses; /* the sections of the two banks, or 0 */
    uint64_t variables_hash, addresses_hash;
    size_t *relocations_of; /* for each section, the one that changes it, or 0 */
    uint64_t *symbol_hashes, *address_hashes;
    size_t address_count;
    bool *is_address_read; /* for each address in the bank */
    bool reads_all;        /* there is code that cannot be understood */
} Globals;

/* Whether a section holds initial values. */
bool globals_has_values(CubinSection section);
/* Finds the sections. */
Globals globals_open(const Cubin *cubin);
/* Of what a relocation points to: a function's name, or a variable's name and initial value. */
uint64_t globals_hash_target(Globals *globals, CubinRelocation relocation);
/* Of all that is in the bank of __constant__ variables. */
uint64_t globals_hash_variables(Globals *globals);
/* Of all that the bank of addresses points to. */
uint64_t globals_hash_addresses(Globals *globals);
/* Of what one address in that bank points to. Notes that it is read. */
uint64_t globals_hash_address(Globals *globals, uint64_t number);
/* For each symbol, whether code or an initial value refers to it. All code must have been hashed.
 */
const bool *globals_find_read(const Globals *globals);

#endif
