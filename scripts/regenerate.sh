#!/bin/sh
# Regenerates generated/NAME from each specs/NAME.json.
#
#   scripts/regenerate.sh [--check] [INSTGEN]
#
# --check changes nothing, and exits with 1 if generated/ is stale. INSTGEN is the generator to run:
# by default $INSTGEN, or else the one that scripts/test.sh builds.
set -eu

root=$(cd "$(dirname "$0")/.." && pwd)
check=
if [ "${1-}" = --check ]; then
    check=--check
    shift
fi
if [ $# -gt 1 ] || ! instgen=$(command -v -- "${1:-${INSTGEN:-$root/build/release/generator/instgen}}"); then
    echo "usage: $0 [--check] [INSTGEN]  (build instgen first, or name it)" >&2
    exit 2
fi
instgen=$(realpath -- "$instgen")
cd "$root"

status=0
for spec in specs/*.json; do
    case $spec in
    *.schema.json | *.axes.json) continue ;;
    esac
    # A unit costs seconds before its first row, so only the large specs are split.
    case $spec in
    */pairwise.json | */*_scan.json) units=16 ;;
    *) units=1 ;;
    esac
    "$instgen" generate "$spec" -o "generated/$(basename "$spec" .json)" \
        --jobs $units --units $units ${check:+"$check"} || status=$?
done
for folder in generated/*/; do
    if [ -d "$folder" ] && [ ! -f "specs/$(basename "$folder").json" ]; then
        echo "$folder has no spec: remove it" >&2
        status=1
    fi
done
exit "$status"
