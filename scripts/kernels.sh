#!/usr/bin/env bash
# Builds every row of the kernel library from generated/, in build/all, and runs its tests.
#
#   scripts/kernels.sh [--sanitize] [--bench] [CMAKE_OPTION...]
#
# --sanitize runs the tests again under compute-sanitizer. --bench builds and runs the benchmarks,
# which need the generator. Both need a GPU.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

build=$PWD/build/all
sanitize=false
bench=false
options=()
for argument in "$@"; do
    case $argument in
    --sanitize) sanitize=true ;;
    --bench) bench=true ;;
    -D*) options+=("$argument") ;;
    *) fail "unknown option $argument; usage: kernels.sh [--sanitize] [--bench] [-DNAME=VALUE...]" ;;
    esac
done
find_nvcc || fail "there is no nvcc: run scripts/setup.sh"
if has_gpu; then
    options=(-DCMAKE_CUDA_ARCHITECTURES=native "${options[@]}")
elif $sanitize || $bench; then
    fail "--sanitize and --bench need a GPU"
fi
if $sanitize && ! has compute-sanitizer; then
    fail "--sanitize needs compute-sanitizer on PATH"
fi
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}

step "Building libann.so"
cmake -S generated -B "$build" -G Ninja -DANN_VARIANTS=$bench "${options[@]}"
start=$SECONDS
cmake --build "$build" --parallel "$jobs" --target ann
echo "-- libann.so took $((SECONDS - start)) s on $jobs cores"

step "Tests"
cmake --build "$build" --parallel "$jobs"
ctest --test-dir "$build" --output-on-failure --parallel "$jobs"

if $sanitize; then
    step "Tests under compute-sanitizer"
    ctest --test-dir "$build" --output-on-failure --parallel "$jobs" -C sanitize -L sanitizer
fi

if $bench; then
    programs=$build/tests/kernels_bench
    cmake --build "$build" --parallel "$jobs" --target kernels_benchmarks kernels_tiles
    step "Compile time and size"
    python3 tests/bench/kernels/library_table.py "$build"
    step "Beside PyTorch"
    python3 tests/bench/kernels/versus_torch.py "$build/kernels/libann.so"
    step "Tile shapes"
    for program in "$programs"/kernels_tiles_*; do
        "$program"
    done
    step "IVF-PQ search"
    "$programs/kernels_ivfpq" "$programs/libann_runtime_bits.so"
    step "What pruning costs"
    "$programs/kernels_pruning" "$programs/libann_unpruned.so"
fi
