#!/usr/bin/env bash
# Installs what is missing, then builds, lints and runs every test. Tests that need a GPU or the
# ../shared folder are reported as skipped without one. Arguments go to pytest.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

scripts/setup.sh --tests
find_nvcc
find_cuobjdump || true
export CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}
export INSTGEN=$PWD/build/release/generator/instgen
failed=()

# Configures and builds build/$1 with the options that follow.
build() {
    cmake -S . -B "build/$1" -G Ninja -DINSTGEN_WERROR=ON "${@:2}" && cmake --build "build/$1"
}

run_ctest() {
    ctest --test-dir "build/$1" --output-on-failure --no-tests=error
}

run_pytest() {
    $python -m pytest -q -n "$CMAKE_BUILD_PARALLEL_LEVEL" "$@"
}

# Without a GPU nothing can run the kernels, so a selection is enough to show that they build.
test_kernels() {
    local options=(-DCMAKE_CUDA_ARCHITECTURES=native -DINSTGEN_ONLY_ivfpq_scan=)
    if ! has_gpu; then
        options=(-DCMAKE_CUDA_ARCHITECTURES=90 "-DINSTGEN_ONLY_ivfpq_scan=PqBits == 5 && Capacity <= 32")
    fi
    build kernels -DINSTGEN_BUILD_KERNELS=ON "-DINSTGEN_EXECUTABLE=$INSTGEN" "${options[@]}" &&
        run_ctest kernels
}

test_sanitized() {
    build sanitize -DINSTGEN_BUILD_TESTS=ON -DINSTGEN_SANITIZE=ON -DCMAKE_BUILD_TYPE=Debug &&
        run_ctest sanitize &&
        INSTGEN=$PWD/build/sanitize/generator/instgen run_pytest tests/cli
}

# Runs one stage. A failure is kept for the summary, so that one run shows every problem.
stage() {
    local name=$1 start=$SECONDS
    shift
    step "$name"
    "$@" || failed+=("$name")
    echo "-- $name took $((SECONDS - start)) s"
}

step "Release build"
build release -DINSTGEN_BUILD_TESTS=ON
stage "Lint" scripts/lint.sh
stage "Unit tests" run_ctest release
stage "pytest" run_pytest "$@"
stage "Tests under ASan and UBSan" test_sanitized
stage "Checked-in output" scripts/regenerate.sh --check
stage "Kernels" test_kernels

((${#failed[@]} == 0)) || fail "failed stages: $(printf '[%s] ' "${failed[@]}")"
step "All stages passed in $SECONDS s"
