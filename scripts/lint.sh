#!/usr/bin/env bash
# Checks format and style: clang-format, clang-tidy, the layers, shellcheck, flake8 and mypy.
# usage: lint.sh [FILE...]   (from the root; by default, every file that git does not ignore)
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

build=build/lint
failed=()

# Lists the files to check. Generated files, their templates and expected outputs are left out.
list_files() {
    if (($#)); then
        printf '%s\n' "$@"
    elif [[ -e .git ]]; then
        git -c core.quotePath=false ls-files --cached --others --exclude-standard
    else
        find . -type f -not -path './build*' -not -path './.toolkit/*' -printf '%P\n'
    fi | grep -vE '^(generated|templates/emit|tests/cases)/'
}

# Runs a command on the files whose names match a pattern.
check() {
    local name=$1 pattern=$2 file chosen=()
    shift 2
    for file in "${files[@]}"; do
        if [[ $file =~ $pattern && -f $file ]]; then
            chosen+=("$file")
        fi
    done
    ((${#chosen[@]})) || return 0
    step "$name: ${#chosen[@]} files"
    "$@" "${chosen[@]}" || failed+=("$name")
}

# Prints the include options for C that calls a generated table: the checked-in output, and that of
# each spec that lies beside one of the given files, if that file includes its header.
generated_includes() {
    local file spec name jit
    for file in "$@"; do
        for spec in "$(dirname "$file")"/*.json templates/kernels/*.json; do
            name=$(grep -soPm 1 '"name": *"\K\w+' "$spec") || continue
            if grep -qF "#include \"$name.h\"" "$file"; then
                if [[ -z ${INSTGEN:-} ]]; then
                    cmake --build $build --target instgen >&2 || return
                fi
                jit=()
                if grep -qF "${name}_define_" "$file"; then
                    jit=(--jit)
                fi
                "${INSTGEN:-$build/generator/instgen}" generate "$spec" "${jit[@]}" -o $build/headers \
                    --arch 90 --cache $build/cache >/dev/null || return
            fi
        done
    done
    printf -- '--extra-arg=-I%s\n' "$PWD/$build/headers" "$PWD"/generated/*/
    if find_nvcc; then
        nvcc --dryrun -c probe.cu 2>&1 | sed -n 's/^#\$ INCLUDES="-I\([^"]*\)".*/--extra-arg=-isystem\1/p'
    fi
}

# A file that the build does not compile gets the flags of its nearest neighbour.
tidy() {
    local includes
    cmake -S . -B $build -G Ninja -DCMAKE_BUILD_TYPE=Debug -DINSTGEN_BUILD_TESTS=ON \
        -DCMAKE_EXPORT_COMPILE_COMMANDS=ON >/dev/null || return
    generated_includes "$@" >$build/includes.txt || return
    mapfile -t includes <$build/includes.txt
    printf '%s\0' "$@" | sed -z '\|/windows/|d' |
        xargs -0 -r -n 4 -P "$(nproc)" clang-tidy --quiet -p $build "${includes[@]}" 2>&1 | drop_counts
}

# C in a windows/ folder is read with mingw-w64's headers. There a handle is both an integer and a pointer.
tidy_windows() {
    local mingw=x86_64-w64-mingw32
    if ! has $mingw-gcc; then
        echo "Skipped: there is no $mingw-gcc."
        return
    fi
    clang-tidy --quiet --checks=-performance-no-int-to-ptr "$@" -- --target=$mingw -std=c11 -Igenerator \
        -include base/windows/gnu.h 2>&1 | drop_counts
}

drop_counts() {
    grep -v ' warnings\? generated\.$' || true
}

# Tests need no annotations; every other Python file does.
typecheck() {
    local file typed=()
    for file in "$@"; do
        if [[ $file != tests/* || $file == tests/bench/* ]]; then
            typed+=("$file")
        fi
    done
    ((${#typed[@]} == 0)) || $python -m mypy "${typed[@]}"
}

# A change to one header, or to the table, can put any other file in the wrong.
layers() {
    $python scripts/layers.py
}

for file in "$@"; do
    [[ -f $file ]] || fail "there is no file $file"
done
mapfile -t files < <(list_files "$@")
check clang-format '\.(c|h|cpp|hpp|cu|cuh)$' clang-format --dry-run --Werror
check clang-tidy '\.c$' tidy
check 'clang-tidy for Windows' '/windows/.*\.c$' tidy_windows
check layers '^(generator/.*\.[ch]|generator/README\.md)$' layers
check shellcheck '(\.sh|^\.ci/run)$' shellcheck --external-sources
check flake8 '\.py$' $python -m flake8
check mypy '\.py$' typecheck
((${#failed[@]} == 0)) || fail "problems found by: ${failed[*]}"
