/* A heap of a fixed size, whose top has the smallest priority, and of equals the smallest id. */
#ifndef INSTGEN_PACK_HEAP_H
#define INSTGEN_PACK_HEAP_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    double priority;
    uint32_t id;
} HeapItem;

/* Whether `a` belongs above `b`. */
static inline bool heap_before(HeapItem a, HeapItem b) {
    return a.priority < b.priority || (a.priority == b.priority && a.id < b.id);
}

/* Moves the item at `at` down to its place, after its priority has grown. */
static inline void heap_sink(HeapItem *heap, size_t count, size_t at) {
    HeapItem item = heap[at];
    for (size_t child; (child = (2 * at) + 1) < count; at = child) {
        child += child + 1 < count && heap_before(heap[child + 1], heap[child]);
        if (!heap_before(heap[child], item))
            break;
        heap[at] = heap[child];
    }
    heap[at] = item;
}

/* Turns an array into a heap. */
static inline void heap_build(HeapItem *heap, size_t count) {
    for (size_t at = count / 2; at-- > 0;)
        heap_sink(heap, count, at);
}

#endif
