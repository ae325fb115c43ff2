#!/usr/bin/env bash
# Installs what is missing, then generates, builds and runs a small selection of the IVF-PQ scan.
# Without a GPU it runs a host example through its table instead. Then it builds a library of deferred kernels.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

scripts/setup.sh
find_nvcc
start=$SECONDS
build=$PWD/build/demo
instgen=$build/generator/instgen
selection='PqBits == 8 && Capacity <= 32 && Precomp'
no_clang=()
architecture=90
if has_gpu; then
    architecture=native
fi

# Configures the project in $1 and builds its target $3 in $build/$2, with the options that follow.
make_project() {
    cmake -S "$1" -B "$build/$2" -G Ninja -DCMAKE_BUILD_TYPE=Release "-DINSTGEN_NO_CLANG=${no_clang[*]:+ON}" \
        --no-warn-unused-cli "${@:4}" | sed -n '/instgen:/p'
    cmake --build "$build/$2" --parallel "$(nproc)" --target "$3"
}

step "Building instgen"
make_project generator generator instgen >/dev/null

if ! "$instgen" plan specs/examples/host/vector_distance.json --cache "$build/cache" >/dev/null; then
    echo "Going on with --no-clang."
    no_clang=(--no-clang)
fi

step "The plan for specs/ivfpq_scan.json, with --only '$selection'"
"$instgen" plan specs/ivfpq_scan.json --only "$selection" --cache "$build/cache" "${no_clang[@]}"

step "Generating and compiling those rows"
make_project . kernels ivfpq_scan_test -DINSTGEN_BUILD_KERNELS=ON "-DINSTGEN_EXECUTABLE=$instgen" \
    -DCMAKE_CUDA_ARCHITECTURES=$architecture "-DINSTGEN_ONLY_ivfpq_scan=$selection"

if has_gpu; then
    step "Running them on the GPU, against a float64 reference"
    "$build/kernels/tests/gpu/ivfpq_scan_test"
else
    step "There is no GPU, so the kernels were built but not run. Running specs/examples/host instead"
    make_project specs/examples/host host host_example "-DINSTGEN_EXECUTABLE=$instgen"
    "$build/host/host_example"
fi
step "Deferring: 32 host launchers that hide 256 kernels"
deferred=(tests/bench/deferred deferred calls "-DINSTGEN_EXECUTABLE=$instgen"
    -DCMAKE_CUDA_ARCHITECTURES="$architecture" "-DOPTIONS=JOBS;$(nproc);MODE;deferred")
TIMEFORMAT='built in %R s, with %U s of CPU'
time make_project "${deferred[@]}"
export INSTGEN_JIT_CACHE=$build/kernel-cache INSTGEN_JIT_LOG=1
if has_gpu; then
    step "Calling one launcher four ways. Only those kernels are linked, and the next run finds them in the cache"
    "$build/deferred/calls" 1
else
    step "Linking one of those kernels, as its first launch would"
    echo '{"version": 1, "spec": "instgen_defer", "calls": 1, "row": {"kernel": "_Z13keep_smallestIfL5Score0ELi64ELi8ELb0EEv6Slices"}}' \
        >"$build/one.profile"
    "$instgen" precompile "$build/deferred/libworkload.so" --arch 90 --profile "$build/one.profile"
fi
step "Done in $((SECONDS - start)) s. The generated code is under build/demo/, in the *.instgen folders"
