# shellcheck shell=bash
# Sourced by the other scripts: goes to the repository's root and puts a CUDA toolkit on PATH.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
toolkit=$PWD/.toolkit
tools=$PWD/build/tools
# Debian's Python is the one that sees Debian's pytest, flake8 and mypy.
# shellcheck disable=SC2034
python=/usr/bin/python3

step() {
    printf '\n== %s\n' "$*"
}

fail() {
    printf '%s: %s\n' "${0##*/}" "$*" >&2
    exit 1
}

has() {
    command -v "$1" >/dev/null
}

# Fails if there is no nvcc, on PATH or in the usual places.
find_nvcc() {
    local root
    for root in "${CUDA_HOME:-/usr/local/cuda}" "$toolkit"; do
        if ! has nvcc && [[ -x $root/bin/nvcc ]]; then
            PATH=$PATH:$root/bin
        fi
    done
    has nvcc
}

# Fails if there is no cuobjdump, on PATH or where setup.sh puts one.
find_cuobjdump() {
    has cuobjdump || PATH=$PATH:$tools/bin
    has cuobjdump
}

has_gpu() {
    has nvidia-smi && [[ $(nvidia-smi -L 2>/dev/null) == "GPU 0"* ]]
}

# Installs conda-forge's packages into the folder $1. Fails if there is no installer.
conda_install() {
    local conda
    for conda in micromamba mamba conda; do
        if has $conda; then
            step "Installing ${*:2} into $1"
            $conda create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "${@:2}"
            return
        fi
    done
    return 1
}
