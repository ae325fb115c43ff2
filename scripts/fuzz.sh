#!/usr/bin/env bash
# Builds the fuzzers with libFuzzer and runs each, or those that are named, for some seconds.
# New inputs and finds go to build/fuzz/NAME/. Once a find is fixed, add it to tests/fuzz/corpus/NAME/.
# usage: fuzz.sh SECONDS [NAME...]
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

[[ ${1:-} =~ ^[1-9][0-9]*$ ]] || fail "usage: fuzz.sh SECONDS [NAME...]"
tests=$PWD/tests/fuzz
build=$PWD/build/fuzz
names=("${@:2}")
((${#names[@]})) || mapfile -t names < <(ls "$tests/corpus")
failed=()

CC=clang cmake -S . -B "$build" -G Ninja -DINSTGEN_FUZZ=ON -DCMAKE_BUILD_TYPE=None \
    "-DCMAKE_C_FLAGS=-O1 -gline-tables-only" >/dev/null
cmake --build "$build" --target "${names[@]/%/_fuzz}"
for name in "${names[@]}"; do
    step "$name"
    mkdir -p "$build/$name/corpus"
    cd "$build/$name"
    if "$build/tests/fuzz/${name}_fuzz" -max_total_time="$1" -timeout=20 -dict="$tests/tokens.dict" \
        corpus "$tests/corpus/$name" 2>log; then
        grep DONE log
    else
        tail -n 40 log
        failed+=("$name")
    fi
done
((${#failed[@]} == 0)) || fail "finds in build/fuzz/ for: ${failed[*]}"
