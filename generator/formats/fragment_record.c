#include "formats/fragment_record.h"

#include "base/hash.h"
#include "runtime/fragments/record.h"

#define MAGIC "\211instgen linked\001"
#define MAGIC_SIZE 16

static void add_number(Buffer *text, size_t number, int width) {
    buffer_format(text, "%0*zu", width, number);
    buffer_add_char(text, '\0');
}

static void pad(Buffer *buffer) {
    while (buffer->length % 8)
        buffer_add_char(buffer, '\0');
}

/* Offsets have a fixed width, so the text's size is known before they are. */
static void add_data(Buffer *text, Buffer *data, size_t start, Buffer stored) {
    add_number(text, start + data->length, 12);
    buffer_add_bytes(data, stored.text, stored.length);
    memset(data->text + data->length - stored.length, 0, MAGIC_SIZE);
    pad(data);
}

static Buffer write_text(const FragmentRecord *record, Buffer bundle, size_t start, Buffer *data) {
    Buffer text = {0};
    add_data(&text, data, start, bundle);
    add_number(&text, record->places.count, 1);
    for (size_t i = 0; i < record->places.count; i++)
        add_number(&text, record->places.items[i], 1);
    add_number(&text, record->fragments.count, 1);
    for (size_t i = 0; i < record->fragments.count; i++)
        add_data(&text, data, start, record->fragments.items[i]);
    add_number(&text, record->user_texts.count, 1);
    for (size_t i = 0; i < record->user_texts.count; i++)
        buffer_add_bytes(&text, record->user_texts.items[i],
                         strlen(record->user_texts.items[i]) + 1);
    buffer_add_char(&text, '\0');
    pad(&text);
    return text;
}

Buffer fragment_record_write(const FragmentRecord *record) {
    Buffer bundle = bundle_write(&record->bundle), data = {0}, out = {0};
    instgen_record_head head = {.text_size = write_text(record, bundle, 0, &data).length};
    buffer_clear(&data);
    Buffer text = write_text(record, bundle, sizeof head + head.text_size, &data);
    uint64_t sum;
    head.size = sizeof head + text.length + data.length + sizeof sum;
    memcpy(head.magic, MAGIC, MAGIC_SIZE);
    buffer_add_bytes(&out, &head, sizeof head);
    buffer_add_bytes(&out, text.text, text.length);
    buffer_add_bytes(&out, data.text, data.length);
    sum = hash_bytes(out.text, out.length);
    buffer_add_bytes(&out, &sum, sizeof sum);
    return out;
}

DeferredRecords fragment_record_find(const unsigned char *bytes, size_t size) {
    DeferredRecords records = {0};
    instgen_record_head head;
    uint64_t sum;
    for (const unsigned char *at = bytes;
         size && (at = memmem(at, size - (size_t)(at - bytes), MAGIC, MAGIC_SIZE)); at++) {
        size_t offset = (size_t)(at - bytes);
        if (size - offset < sizeof head)
            break;
        memcpy(&head, at, sizeof head);
        if (head.size > size - offset || head.size < sizeof head + sizeof sum)
            continue;
        memcpy(&sum, at + head.size - sizeof sum, sizeof sum);
        if (sum == hash_bytes(at, head.size - sizeof sum))
            *LIST_ADD(records) =
                (DeferredRecord){memcpy(arena_alloc(head.size / 8 + 1, 8), at, head.size), offset};
    }
    return records;
}

size_t fragment_record_count_rows(const instgen_record_head *head) {
    instgen_fragments fragments = {0};
    instgen_index_part index = {0};
    bool is_read =
        instgen_read_fragments(head, &fragments) && instgen_read_index(fragments.bundle, &index);
    size_t count = is_read ? index.order_count : 0;
    instgen_free_index(&index);
    instgen_free_fragments(&fragments);
    return count;
}
