"""A PyTorch extension whose kernels come from a spec: pip install --no-build-isolation .

ROW_NORM_MODE=deferred or device chooses another mode.
"""

import os

import instgen.torch
from setuptools import setup
from torch.utils.cpp_extension import BuildExtension, CUDAExtension

extension = CUDAExtension("row_norm", ["extension.cpp"])
instgen.torch.add(extension, "row_norm.json", mode=os.environ.get("ROW_NORM_MODE", "objects"))
setup(name="row_norm", version="1.0", ext_modules=[extension], cmdclass={"build_ext": BuildExtension})
