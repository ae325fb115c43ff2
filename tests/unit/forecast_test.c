/* Predicted builds, and the heap of jobs behind them. */
#include "base/random.h"
#include "pack/forecast.h"
#include "pack/heap.h"

#include <criterion/criterion.h>

/* The table takes 0.6 s in the first job, and the link 0.1 s and 1 ms for each unit. */
static Forecast forecast_of(uint32_t jobs, double memory_mib) {
    static const Load loads[] = {{8, 0, 100}, {4, 0, 300}, {-1, 0, 999}, {3, 0, 100}};
    return forecast_loads(&(Prices){0}, (BuildLimits){jobs, memory_mib}, loads, COUNT_OF(loads));
}

Test(forecast, units_start_in_order_as_jobs_come_free) {
    Forecast serial = forecast_of(1, 0), two = forecast_of(2, 0), many = forecast_of(64, 0);
    cr_assert_eq(serial.units, 3);
    cr_assert_float_eq(serial.wall, 15.703, 1e-9);
    cr_assert_float_eq(two.wall, 8.103, 1e-9);
    cr_assert_float_eq(many.wall, 8.103, 1e-9);
    cr_assert_float_eq(many.cpu, serial.cpu, 1e-9);
    cr_assert_float_eq(many.longest, 8, 1e-9);
}

Test(forecast, the_hungriest_unit_sets_how_many_run_at_once) {
    cr_assert_eq(forecast_of(8, 650).at_once, 2);
    cr_assert_eq(forecast_of(8, 10).at_once, 1);
    cr_assert_float_eq(forecast_of(8, 10).wall, forecast_of(1, 0).wall, 1e-9);
}

Test(heap, gives_the_least_first_and_ties_by_id) {
    enum { COUNT = 200 };
    HeapItem heap[COUNT];
    uint64_t state = 7;
    for (uint32_t i = 0; i < COUNT; i++)
        heap[i] = (HeapItem){random_next(&state) % 16, i};
    heap_build(heap, COUNT);
    for (size_t left = COUNT; left > 1; left--) {
        HeapItem top = heap[0];
        heap[0] = heap[left - 1];
        heap_sink(heap, left - 1, 0);
        cr_assert(top.priority < heap[0].priority ||
                  (top.priority == heap[0].priority && top.id < heap[0].id));
    }
}
