#!/usr/bin/env bash
# Installs what is missing, and nothing else: Debian's packages and, if there is no nvcc, a CUDA
# toolkit from conda-forge in .toolkit/. With --tests, also what scripts/test.sh needs.
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

packages=(build-essential cmake ninja-build libjansson-dev libxxhash-dev
    libelf-dev libzstd-dev liblz4-dev libiberty-dev)
test_packages=(git libcriterion-dev clang clang-format clang-tidy libclang-rt-14-dev
    libclang-16-dev libclang-22-dev shellcheck python3-flake8 python3-mypy python3-pytest
    python3-pytest-xdist python3-jsonschema ccache sccache redis-server libglm-dev chromium mandoc lld file
    meson zstd gcc-mingw-w64-x86-64-win32)
toolkit_packages=(cuda-version=13.0 cuda-nvcc-impl cuda-cudart-dev cuda-cudart-static cuda-cccl
    cuda-nvrtc-dev cuda-cuobjdump)

is_installed() {
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null) == installed* ]]
}

is_available() {
    [[ $(LC_ALL=C apt-cache policy "$1") == *"Candidate: "[0-9]* ]]
}

apt_get() {
    local as_root=()
    if ((EUID != 0)); then
        has sudo || fail "installing packages needs root or sudo: ${missing[*]}"
        as_root=(sudo)
    fi
    "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get -qq "$@"
}

# Prints the newest supported libclang package for which the command $1 succeeds.
pick_libclang() {
    local version
    for version in {22..16}; do
        if "$1" "libclang-$version-dev"; then
            echo "libclang-$version-dev"
            return
        fi
    done
    return 1
}

install_packages() {
    local package missing=() wanted=()
    if ! has dpkg-query; then
        echo "This is not Debian. Assuming that you have the equivalents of: ${packages[*]} libclang-22-dev"
        return
    fi
    for package in "${packages[@]}"; do
        is_installed "$package" || missing+=("$package")
    done
    pick_libclang is_installed >/dev/null || missing+=(libclang)
    ((${#missing[@]})) || return 0

    step "Installing ${missing[*]}"
    apt_get update
    for package in "${missing[@]}"; do
        if [[ $package != libclang ]] || package=$(pick_libclang is_available); then
            wanted+=("$package")
        else
            echo "apt offers no libclang from 16 to 22, so instgen will need --no-clang."
        fi
    done
    ((${#wanted[@]})) || return 0
    apt_get install -y --no-install-recommends "${wanted[@]}" >/dev/null
}

install_toolkit() {
    find_nvcc || conda_install "$toolkit" "${toolkit_packages[@]}" ||
        fail "there is no nvcc. Install the CUDA toolkit, or micromamba so that this script can."
}

# Some toolkits come without it. Only the audit's cross-checks need it.
install_cuobjdump() {
    find_cuobjdump || conda_install "$tools" cuda-version=13.0 cuda-cuobjdump ||
        echo "There is no cuobjdump, so the tests that compare with it will be skipped."
}

case $* in
    "") ;;
    --tests) packages+=("${test_packages[@]}") ;;
    *) fail "usage: setup.sh [--tests]" ;;
esac
install_packages
install_toolkit
[[ $* != --tests ]] || install_cuobjdump
