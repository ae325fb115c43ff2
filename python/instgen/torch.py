"""Adds the instances of specs to a PyTorch extension. docs/build-systems.md is the manual."""

import json
import os
import re
import shlex
import subprocess
import sys
import sysconfig
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import torch
from setuptools import Extension
from torch.utils import cpp_extension

from instgen import _launcher, program

__all__ = ["add"]


def add(extension: Extension, *specs: str | os.PathLike[str], mode: str = "objects", options: Sequence[str] = (),
        defer_options: Sequence[str] = (), build_dir: str | os.PathLike[str] = "build") -> Extension:
    """Generates the specs, adds their units and tables to a CUDAExtension, and returns it.

    `options` are more of `instgen generate`, and `defer_options` those of `instgen defer`.
    The extension's flags, macros and include folders must be final.
    """
    if torch.version.hip or not cpp_extension.CUDA_HOME:
        raise SystemExit("instgen: this needs PyTorch for CUDA, and a CUDA toolkit; name one in CUDA_HOME")
    if defer_options and mode != "deferred":
        raise SystemExit('instgen: defer_options need mode="deferred"')
    folder = Path(os.path.relpath(Path(build_dir, "instgen", extension.name)))  # setuptools wants relative sources
    (folder / "recipes").mkdir(parents=True, exist_ok=True)
    infos = [json.loads(_run(program(), "info", spec)) for spec in specs]
    for spec, info in zip(specs, infos):
        if info["language"] != "cuda":
            raise SystemExit(f"instgen: {spec} is a {info['language']} spec, and only CUDA units get their own flags")
    extension.include_dirs += [str(path.resolve()) for path in (folder, *(Path(spec).parent for spec in specs))]
    extension.libraries += ["pthread", "dl"]

    flags = _nvcc_flags(extension)
    architectures = _architectures(flags)
    command = ["generate", "-o", str(folder), "--mode", mode, "--isolated", "--cuda-path", cpp_extension.CUDA_HOME,
               "--cache", str(folder.parent / "cache"), "--jobs", os.environ.get("MAX_JOBS") or str(os.cpu_count()),
               *(f"--target-flag={flag}" for flag in flags)]
    command += ["--arch", ",".join(architectures)] if architectures else []
    command += [f"--compiler={compiler}" for compiler in shlex.split(os.environ.get("CC", ""))[-1:]]
    for spec, info in zip(specs, infos):
        command += ["--spec", os.fspath(spec), "--layout", str(folder / f"{info['name']}.layout.json"), *options]
    print(_run(program(), *command), end="")

    sources = []
    for info in infos:
        manifest = json.loads((folder / f"{info['name']}.manifest.json").read_text("utf-8"))
        units = {unit["file"]: unit for unit in manifest["units"]}
        isolates = "set(instgen_isolate TRUE)" in (folder / f"{info['name']}.cmake").read_text("utf-8")
        for file in (folder / f"{info['name']}.sources").read_text("utf-8").splitlines():
            if file in units:
                recipe = _recipe(units[file], architectures, manifest["mode"], "--export" in options, isolates,
                                 defer_options)
                sources.append(_write_recipe(folder, file, recipe))
            else:
                sources.append(folder / file)
        if manifest["mode"] == "deferred":
            _run(program(), "defer", *defer_options, "--runtime", folder)
            sources.append(folder / "instgen_defer.c")
            extension.define_macros.append(("INSTGEN_DEFER", "0"))
    extension.sources = list(dict.fromkeys([*extension.sources, *map(str, sources)]))
    _install_launcher()
    return extension


def _run(*command: str | os.PathLike[str]) -> str:
    """The command's output. It prints its own errors, which end the build."""
    result = subprocess.run(command, stdout=subprocess.PIPE, encoding="utf-8")
    if result.returncode:
        raise SystemExit(result.returncode)
    return result.stdout


def _nvcc() -> str:
    return os.path.join(cpp_extension.CUDA_HOME, "bin", "nvcc")


def _nvcc_flags(extension: Extension) -> list[str]:
    """The flags that BuildExtension will give every CUDA file of the extension."""
    extra = extension.extra_compile_args
    own = list(extra.get("nvcc", []) if isinstance(extra, dict) else extra)
    flags = [f"-D{name}" if value is None else f"-D{name}={value}" for name, value in extension.define_macros]
    flags += [f"-U{name}" for name in extension.undef_macros]
    flags += [f"-I{folder}" for folder in [*extension.include_dirs, sysconfig.get_path("include")]]
    try:
        flags += [*cpp_extension.COMMON_NVCC_FLAGS, *own, *cpp_extension._get_cuda_arch_flags(own)]
    except IndexError:
        raise SystemExit("instgen: there is no GPU to build for; set TORCH_CUDA_ARCH_LIST, as in 8.0;9.0+PTX") from None
    if not any(flag.startswith("-std=") for flag in own):
        config = Path(torch.utils.cmake_prefix_path, "Torch/TorchConfig.cmake").read_text("utf-8")
        flags += [f"-std=c++{standard}" for standard in re.findall(r"CXX_STANDARD (\d+)", config)[:1]]
    return flags


def _architectures(flags: list[str]) -> list[str]:
    """The images that nvcc makes for these flags, as --arch spells them."""
    steps = subprocess.run([_nvcc(), "--dryrun", *flags, "-c", "probe.cu"], capture_output=True, text=True)
    if steps.returncode:
        raise SystemExit(f"instgen: nvcc refuses the extension's flags: {steps.stderr.strip()}")
    return [f"{number}-{'real' if kind == 'elf' else 'virtual'}"
            for kind, number in re.findall(r"kind=(elf|ptx),sm=(\d+[af]?)", steps.stderr)]


def _recipe(unit: dict[str, Any], architectures: list[str], mode: str, exported: bool, isolated: bool,
            defer_options: Sequence[str]) -> dict[str, Any]:
    """The instgen commands that stand before nvcc for a unit of a manifest, and the flags that it adds."""
    flags = [f"-Xcompiler=-fvisibility={'default' if exported else 'hidden'}", *unit["flags"]]
    launchers = [["isolate"]] if isolated else []
    allowed = {name.partition("-")[0] for name in unit["architectures"]}
    images = [image.split("-") for image in architectures if image.partition("-")[0] in allowed]
    if len(images) < len(architectures):
        launchers.append(["narrow"])
        flags.append("-DINSTGEN_NARROW")
        flags += [f"-gencode=arch=compute_{number},code={'sm' if form == 'real' else 'compute'}_{number}"
                  for number, form in images]
    if mode == "device":
        launchers.append(["embed"])
        flags.append("-fatbin")
    elif mode == "deferred":
        launchers.append(["defer", *_with_absolute_profiles(defer_options)])
    return {"launchers": launchers, "flags": flags}


def _with_absolute_profiles(options: Sequence[str]) -> list[str]:
    """Ninja runs in another folder than setup.py."""
    words = [word for option in options for word in (option.split("=", 1) if option.startswith("--") else [option])]
    return [os.path.abspath(word) if before == "--profile" else word for before, word in zip(["", *words], words)]


def _write_recipe(folder: Path, file: str, recipe: dict[str, Any]) -> Path:
    path = folder / "recipes" / file
    text = (f"{_launcher.RECIPE}{json.dumps({'unit': str((folder / file).resolve()), **recipe})}\n"
            "#error instgen: this unit needs the launcher in PYTORCH_NVCC. "
            "Install ninja, keep use_ninja on, and set that variable only before instgen.torch.add.\n")
    if not path.exists() or path.read_text("utf-8") != text:
        path.write_text(text, "utf-8")
    return path


def _install_launcher() -> None:
    """PyTorch writes PYTORCH_NVCC into its Ninja file as it is. What it held, such as `ccache nvcc`, stays inside."""
    def spell(*words: object) -> str:
        return shlex.join(map(str, words)).replace("$", "$$")

    launcher = spell(sys.executable, "-I", _launcher.__file__, program())
    inner = os.environ.get("PYTORCH_NVCC") or spell(_nvcc())
    if not inner.startswith(launcher):
        os.environ["PYTORCH_NVCC"] = f"{launcher} {inner}"
