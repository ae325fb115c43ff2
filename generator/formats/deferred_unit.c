#include "formats/deferred_unit.h"

#include "base/diag.h"
#include "base/text.h"
#include "runtime/link/fatbin.h"

#define MAGIC "\211instgen defers\001"
#define MAGIC_SIZE 16

/* A record in the making. Its text gives offsets a fixed width, so its size is known before they
 * are. */
typedef struct {
    Buffer text, fatbins;
    size_t fatbins_start;
    const unsigned char *last_fatbin;
    size_t last_offset;
} Writer;

static void add_string(Writer *writer, const char *text) {
    buffer_add_bytes(&writer->text, text, strlen(text) + 1);
}

static void add_number(Writer *writer, size_t number) {
    add_string(writer, arena_format("%zu", number));
}

static void pad(Buffer *buffer) {
    while (buffer->length % 8)
        buffer_add_char(buffer, '\0');
}

static void add_fatbin(Writer *writer, const unsigned char *fatbin) {
    if (!fatbin) {
        add_number(writer, 0);
        return;
    }
    if (fatbin != writer->last_fatbin) {
        writer->last_fatbin = fatbin;
        writer->last_offset = writer->fatbins_start + writer->fatbins.length;
        buffer_add_bytes(&writer->fatbins, fatbin, instgen_fatbin_size(fatbin));
        pad(&writer->fatbins);
    }
    add_string(writer, arena_format("%012zu", writer->last_offset));
}

static Writer write_parts(const instgen_unit *unit, size_t fatbins_start) {
    Writer writer = {.fatbins_start = fatbins_start};
    add_string(&writer, unit->source);
    add_number(&writer, (size_t)unit->major);
    add_number(&writer, (size_t)unit->minor);
    add_string(&writer, unit->options);
    add_number(&writer, unit->image_count);
    for (const instgen_ir *ir = unit->images; ir < unit->images + unit->image_count; ir++) {
        add_string(&writer, ir->ir_name);
        add_string(&writer, ir->code_name);
        add_number(&writer, ir->code.real);
        add_string(&writer, ir->digest);
        add_fatbin(&writer, ir->fatbin);
    }
    add_number(&writer, unit->kernel_count);
    for (uint32_t i = 0; i < unit->kernel_count; i++) {
        const instgen_deferred *kernel = &unit->kernels[i];
        add_string(&writer, kernel->symbol);
        if (text_ends_with(kernel->symbol, kernel->name))
            add_number(&writer, strlen(kernel->symbol) - strlen(kernel->name));
        else
            add_string(&writer, kernel->name);
        add_fatbin(&writer, kernel->prelinked);
    }
    buffer_add_char(&writer.text, '\0');
    pad(&writer.text);
    return writer;
}

Buffer deferred_unit_write(const instgen_unit *unit) {
    instgen_record_head head = {.text_size = write_parts(unit, 0).text.length};
    Writer writer = write_parts(unit, sizeof head + head.text_size);
    head.size = writer.fatbins_start + writer.fatbins.length;
    memcpy(head.magic, MAGIC, MAGIC_SIZE);
    Buffer record = {0};
    buffer_add_bytes(&record, &head, sizeof head);
    buffer_add_bytes(&record, writer.text.text, writer.text.length);
    buffer_add_bytes(&record, buffer_text(&writer.fatbins), writer.fatbins.length);
    return record;
}

static void *copy_of(const void *bytes, size_t count, size_t size) {
    return memcpy(arena_alloc(count + 1, size), bytes, count * size);
}

instgen_unit *deferred_unit_read(const instgen_record_head *head) {
    instgen_unit read = {0}, *unit = NEW(instgen_unit, 1);
    if (!instgen_read_unit(head, &read))
        diag_out_of_memory();
    *unit = read;
    unit->images = copy_of(read.images, read.image_count, sizeof *read.images);
    unit->kernels = copy_of(read.kernels, read.kernel_count, sizeof *read.kernels);
    instgen_free_unit(&read);
    for (uint32_t i = 0; i < unit->kernel_count; i++)
        unit->kernels[i].unit = unit;
    return unit;
}

static bool is_inside(const instgen_record_head *head, const unsigned char *fatbin) {
    if (!fatbin)
        return true;
    size_t left = (size_t)((const unsigned char *)head + head->size - fatbin);
    instgen_fatbin_head own;
    if (left < sizeof own)
        return false;
    memcpy(&own, fatbin, sizeof own);
    return own.head_size == sizeof own && own.entries_size <= left - sizeof own;
}

static bool is_sound(const instgen_record_head *head) {
    const instgen_unit *unit = deferred_unit_read(head);
    bool sound = unit->image_count > 0;
    for (uint32_t i = 0; i < unit->image_count; i++)
        sound = sound && is_inside(head, unit->images[i].fatbin);
    for (uint32_t i = 0; i < unit->kernel_count; i++)
        sound = sound && is_inside(head, unit->kernels[i].prelinked);
    return sound;
}

/* The record that starts at `start`, or NULL. */
static const instgen_record_head *record_at(const unsigned char *start, size_t left) {
    instgen_record_head head;
    if (left < sizeof head)
        return NULL;
    memcpy(&head, start, sizeof head);
    if (head.size > left || head.size < sizeof head || !head.text_size ||
        head.text_size > head.size - sizeof head || start[sizeof head + head.text_size - 1])
        return NULL;
    const void *aligned = (uintptr_t)start % 8 ? copy_of(start, head.size, 1) : start;
    return is_sound(aligned) ? aligned : NULL;
}

DeferredRecords deferred_unit_find(const unsigned char *bytes, size_t size) {
    DeferredRecords records = {0};
    for (size_t at = 0; at < size;) {
        const unsigned char *start = memmem(bytes + at, size - at, MAGIC, MAGIC_SIZE);
        if (!start)
            break;
        at = (size_t)(start - bytes);
        const instgen_record_head *head = record_at(start, size - at);
        if (head)
            *LIST_ADD(records) = (DeferredRecord){head, at};
        at += head ? head->size : 1;
    }
    return records;
}
