/* Wraps linked code as a fatbin, the form in which the CUDA runtime registers it. NVIDIA does not
 * document the layout; the tests compare what this writes with what nvcc does. */
#ifndef INSTGEN_RUNTIME_LINK_FATBIN_H
#define INSTGEN_RUNTIME_LINK_FATBIN_H

#include "runtime/load/supply.h"

#include <elf.h>

/* A fatbin is this, and then its entries. */
typedef struct {
    uint32_t magic;
    uint16_t version, head_size;
    uint64_t entries_size;
} instgen_fatbin_head;

/* An entry is this, perhaps a note, and then its code. */
typedef struct {
    uint16_t kind, version;
    uint32_t head_size; /* with the note */
    uint64_t code_size;
    uint32_t compressed_size, note_offset, code_version, architecture, name_offset, name_size;
    uint64_t flags, key, unpacked_size;
} instgen_entry_head;

INSTGEN_RARE size_t instgen_padded(size_t size) {
    return (size + 7) & ~(size_t)7;
}

INSTGEN_RARE size_t instgen_fatbin_size(const unsigned char *fatbin) {
    instgen_fatbin_head head;
    memcpy(&head, fatbin, sizeof head);
    return head.head_size + (size_t)head.entries_size;
}

/* Appends whole entries to a fatbin, which starts zeroed. False if there is no memory. */
INSTGEN_RARE bool instgen_add_entries(instgen_binary *fatbin, const void *entries, size_t size) {
    instgen_fatbin_head head = {0xba55ed50, 1, sizeof head, 0};
    size_t start = fatbin->size ? fatbin->size : sizeof head;
    char *bytes = (char *)realloc(fatbin->bytes, start + size);
    if (!bytes)
        return false;
    head.entries_size = start + size - sizeof head;
    memcpy(bytes, &head, sizeof head);
    memcpy(bytes + start, entries, size);
    fatbin->bytes = bytes;
    fatbin->size = start + size;
    return true;
}

/* The content of a section of a cubin that nvJitLink has just made; NULL if it has none. Its name
 * is `prefix` and then `name`. */
INSTGEN_RARE const char *instgen_cubin_section(const char *cubin, const char *prefix,
                                               const char *name, size_t *size) {
    Elf64_Ehdr file;
    Elf64_Shdr names, section;
    memcpy(&file, cubin, sizeof file);
    memcpy(&names, cubin + file.e_shoff + file.e_shstrndx * sizeof names, sizeof names);
    for (size_t i = 0; i < file.e_shnum; i++) {
        memcpy(&section, cubin + file.e_shoff + i * sizeof section, sizeof section);
        const char *own = cubin + names.sh_offset + section.sh_name;
        *size = section.sh_size;
        if (strncmp(own, prefix, strlen(prefix)) == 0 && strcmp(own + strlen(prefix), name) == 0)
            return cubin + section.sh_offset;
    }
    *size = 0;
    return NULL;
}

/* Makes an entry of a cubin, or of PTX, for an architecture such as "90a". `ptxas_options` is NULL
 * for a cubin; the driver compiles PTX with them. The entry has no bytes if there is no memory. */
INSTGEN_RARE instgen_binary instgen_make_entry(instgen_binary code, const char *architecture,
                                               const char *ptxas_options) {
    enum { PTX = 1, CUBIN = 2, LINUX_64 = 0x11, SUFFIX_A = 0x100000, SUFFIX_F = 0x200000 };
    enum { FIRST_WITH_NOTE = 100, HAS_NOTE = 0x1000000, CUBIN_VERSION = 0x10000 };
    char *suffix;
    instgen_entry_head head;
    memset(&head, 0, sizeof head);
    head.kind = ptxas_options ? PTX : CUBIN;
    head.version = 0x101;
    head.architecture = (uint32_t)strtoul(architecture, &suffix, 10);
    head.flags = LINUX_64 | (*suffix == 'a' ? SUFFIX_A : *suffix == 'f' ? SUFFIX_F : 0);
    head.code_size = instgen_padded(code.size);

    const char *note = ptxas_options, *version = note ? strstr(code.bytes, ".version ") : NULL;
    size_t note_size = note ? strlen(note) : 0;
    if (version) {
        head.code_version = (uint32_t)strtoul(version + strlen(".version "), &suffix, 10) << 16;
        head.code_version |= (uint32_t)strtoul(suffix + 1, NULL, 10);
    } else if (!note) {
        head.code_version = CUBIN_VERSION | (unsigned char)code.bytes[EI_ABIVERSION];
        if (head.architecture >= FIRST_WITH_NOTE)
            note = instgen_cubin_section(code.bytes, ".nv.compat", "", &note_size);
        head.flags |= note ? HAS_NOTE : 0;
    }
    const uint32_t place[2] = {sizeof head + sizeof place, (uint32_t)note_size};
    head.note_offset = note ? sizeof head : 0;
    head.head_size = (uint32_t)(note ? instgen_padded(*place + note_size + 1) : sizeof head);

    size_t size = head.head_size + (size_t)head.code_size;
    instgen_binary entry = {(char *)calloc(size, 1), size};
    if (!entry.bytes)
        return entry;
    memcpy(entry.bytes, &head, sizeof head);
    if (note) {
        memcpy(entry.bytes + sizeof head, place, sizeof place);
        /* A NUL follows the options, and precedes a cubin's attributes. */
        // NOLINTNEXTLINE(bugprone-not-null-terminated-result): the bytes were zeroed
        memcpy(entry.bytes + *place + !ptxas_options, note, note_size);
    }
    memcpy(entry.bytes + head.head_size, code.bytes, code.size);
    return entry;
}

#endif
