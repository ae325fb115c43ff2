#!/usr/bin/env bash
# The checks of docs/install.md's table of platforms that are too slow for CI. Each works in
# build/platforms/, installs its Python and conda packages there, and names any other tool that is
# missing. They follow scripts/test.sh, or use the program in $INSTGEN.
# usage: platforms.sh [PLATFORM...]   (by default, all)
set -euo pipefail
# shellcheck source=scripts/common.sh
source "$(dirname "$0")/common.sh"

export INSTGEN=${INSTGEN:-$PWD/build/release/generator/instgen}

# Makes a virtual environment in $work/venv with these packages, unless it is there.
make_venv() {
    [[ -d $work/venv ]] || $python -m venv "$work/venv"
    "$work/venv/bin/pip" install --quiet --no-compile "$@"
}

# Runs a command on a system with glibc 2.28, Python, git, CMake and g++, and none of this one's
# programs or libraries. It sees $work, and the settings and caches of the package managers.
on_old_system() {
    local libc=("$work"/system/*-linux-gnu/sysroot/lib64)
    bwrap --ro-bind "${libc[0]}" /lib64 --symlink "$work/system/bin/bash" /bin/sh --symlink "$work/system/bin" /usr/bin \
        --proc /proc --dev /dev --tmpfs /tmp --ro-bind /etc /etc --ro-bind /dev/null /etc/ld.so.cache \
        --ro-bind-try /usr/share/ca-certificates{,} --bind "$HOME/.cache"{,} --bind "$work"{,} --chdir "$work" \
        --setenv PATH "$work/fresh/bin:$work/system/bin" --unsetenv INSTGEN --unsetenv INSTGEN_LIBCLANG "$@"
}

# Builds the wheel of HEAD from a git URL, and uses it, on a system that has nothing for it.
platform_wheel() {
    has bwrap || fail "the wheel's check needs bubblewrap"
    [[ -d $work/system ]] ||
        conda_install "$work/system" python=3.10 pip git bash coreutils cmake ninja gxx=13 \
            sysroot_linux-64=2.28
    make_venv auditwheel
    mkdir -p "$HOME/.cache"
    rm -rf "$work"/{source,fresh,dist,user,plain}
    git -c advice.detachedHead=false clone --quiet . "$work/source"
    local url wheel
    url="git+file://$work/source@$(git rev-parse HEAD)"

    step "pip install $url"
    on_old_system python -m venv fresh
    on_old_system pip install --quiet "$url"
    on_old_system pip wheel --quiet --wheel-dir dist "$url" # from pip's cache
    wheel=$(echo "$work"/dist/instgen-*-py3-none-manylinux_2_28_x86_64.whl)
    "$work/venv/bin/auditwheel" show "$wheel" | tr '\n' ' ' | grep -oE 'platform tag: +"manylinux_2_(17|2[4-8])_x86_64"'

    step "pip install $wheel"
    rm -rf "$work/fresh"
    on_old_system python -m venv fresh
    on_old_system pip install --quiet --no-index "$wheel"
    test -f "$work/fresh/share/man/man1/instgen.1"
    cp -r specs/examples/host "$work/user"
    on_old_system instgen check user/vector_distance.json --compiler g++ --cache /tmp/cache
    on_old_system instgen audit source/tests/fuzz/corpus/fatbin/codecs | grep '^2 kernels'
    INSTGEN=$work/fresh/bin/instgen $python -m pytest -q tests/cli/test_audit_inputs.py

    step "CMake finds it in an active environment"
    on_old_system cmake -S user -B plain -G Ninja | grep '^-- instgen: host_example'

    step "scikit-build-core finds it in build-system.requires"
    on_old_system pip uninstall --quiet --yes instgen
    # shellcheck disable=SC2016
    echo 'install(TARGETS host_example DESTINATION "${SKBUILD_SCRIPTS_DIR}")' >>"$work/user/CMakeLists.txt"
    printf '%s\n' '[build-system]' "requires = ['scikit-build-core', 'instgen @ file://$wheel']" \
        'build-backend = "scikit_build_core.build"' '[project]' 'name = "user"' 'version = "1"' \
        >"$work/user/pyproject.toml"
    on_old_system pip install --quiet ./user
    on_old_system host_example | grep 'squared_l2, 4> = 17296'
}

# Builds extensions with a real PyTorch, and runs the example if there is a GPU.
platform_pytorch() {
    find_nvcc || fail "PyTorch's check needs nvcc"
    make_venv torch==2.11.0 pytest
    "$work/venv/bin/python" -m pytest -q tests/cuda/test_torch.py
}

# Compiles with Debian's ROCm, whose layout needs these flags and a CMake from 3.28 on.
platform_hip() {
    has hipcc || fail "HIP's check needs hipcc (Debian: hipcc)"
    make_venv cmake==3.31.6
    HIPCXX=${HIPCXX:-clang++-15} INSTGEN_TEST_CMAKE=$work/venv/bin/cmake \
        HIPFLAGS=${HIPFLAGS:---rocm-path=/usr --rocm-device-lib-path=/usr/lib/x86_64-linux-gnu/amdgcn/bitcode} \
        $python -m pytest -q tests/hip
}

# Cross-compiles the generator with mingw-w64, and runs it and its output under Wine. The other
# programs for Windows are PyPI's; zig's Clang is the compiler that instgen_add() meets.
platform_windows() {
    local mingw=x86_64-w64-mingw32
    if ! has $mingw-g++ || ! has wine; then
        fail "Windows's check needs g++-mingw-w64-x86-64-win32 and wine"
    fi
    [[ -f ${MINGW_PREFIX-}/lib/libjansson.a && -f $MINGW_PREFIX/include/xxhash.h ]] ||
        fail "Windows's check needs MINGW_PREFIX: a folder with Jansson for mingw-w64, and xxhash.h"
    cmake -S generator -B "$work/generator" -G Ninja -DCMAKE_SYSTEM_NAME=Windows -DINSTGEN_WERROR=ON \
        "-DCMAKE_C_COMPILER=$mingw-gcc" "-DCMAKE_PREFIX_PATH=$MINGW_PREFIX" -DCMAKE_C_FLAGS_RELEASE=-O1
    cmake --build "$work/generator"

    make_venv pip
    [[ -d $work/ziglang ]] || "$work/venv/bin/pip" install --quiet --no-compile --target "$work" \
        --platform win_amd64 --only-binary :all: libclang==16.0.6 ziglang==0.13.0 cmake ninja
    cp -rlf "$work"/cmake/data/{bin,share} "$work"
    cp "$work"/{generator/instgen.exe,clang/native/libclang.dll} "$work/bin"
    mkdir -p "$work/lib/clang"
    cp -rL /usr/lib/llvm-16/lib/clang/16 "$work/lib/clang"
    for tool in cc c++ ar ranlib; do
        $mingw-gcc tests/cli/windows/zig_tool.c -o "$work/bin/$tool.exe"
    done
    export WINEPREFIX=${WINEPREFIX:-$work/wine}
    WINEDLLOVERRIDES='mscoree,mshtml=' wineboot
    INSTGEN_WINDOWS=$work $python -m pytest -q tests/cli/test_windows_{output,generator}.py
}

mapfile -t known < <(compgen -A function platform_ | sed 's/^platform_//')
(($#)) || set -- "${known[@]}"
for platform in "$@"; do
    [[ " ${known[*]} " == *" $platform "* ]] || fail "there is no platform $platform; there are: ${known[*]}"
done
for platform in "$@"; do
    step "Platform: $platform"
    work=$PWD/build/platforms/$platform
    mkdir -p "$work"
    "platform_$platform"
done
step "Passed: $*"
