#include "formats/mode.h"

#include "base/buffer.h"
#include "base/text.h"

static const char *const names[] = {
    [MODE_OBJECTS] = "objects", [MODE_DEVICE] = "device", [MODE_DEFERRED] = "deferred"};

const char *mode_name(Mode mode) {
    return names[mode];
}

bool mode_find(const char *name, Mode *mode) {
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (text_equal(names[i], name)) {
            *mode = (Mode)i;
            return true;
        }
    }
    return false;
}

const char *mode_choices(void) {
    Buffer text = {0};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        buffer_add_item(&text, i + 1 < COUNT_OF(names) ? ", " : " or ", names[i]);
    return text.text;
}

bool mode_compiles_host_code(Mode mode) {
    switch (mode) {
    case MODE_OBJECTS:
    case MODE_DEFERRED:
        return true;
    case MODE_DEVICE:
        break;
    }
    return false;
}
