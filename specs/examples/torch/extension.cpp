// torch.ops.row_norm.norm(matrix). This is the only file that includes PyTorch's heavy headers.
#include <Python.h>

#include <ATen/core/Tensor.h>
#include <c10/cuda/CUDAGuard.h>
#include <c10/cuda/CUDAStream.h>
#include <torch/library.h>

#include <algorithm>

#include "row_norm.h"

static at::Tensor norm(const at::Tensor &input) {
    TORCH_CHECK(input.dim() == 2 && input.size(0) <= INT32_MAX,
                "norm takes a matrix with fewer than 2^31 rows");
    const c10::cuda::CUDAGuard guard(input.device());
    const at::Tensor matrix = input.contiguous(), norms = input.new_empty({input.size(0)});
    if (norms.numel() == 0)
        return norms;

    row_norm_key asked = {}, row;
    asked.T = static_cast<int>(matrix.scalar_type());
    asked.Threads = std::max<int64_t>(matrix.size(1), 1);
    char why[256] = "";
    if (row_norm_resolve(&asked, &row) != INSTGEN_OK)
        row_norm_explain(&asked, why, sizeof why);
    TORCH_CHECK(!*why, "no kernel for ", matrix.scalar_type(), ": ", why);

    const instgen_config config =
        instgen_config_1d(matrix.size(0), row.Threads, 0, c10::cuda::getCurrentCUDAStream());
    TORCH_CHECK(row_norm_launch(&asked, config, matrix.data_ptr(), norms.data_ptr(),
                                matrix.size(1)) == INSTGEN_OK,
                row_norm_last_error());
    return norms;
}

TORCH_LIBRARY(row_norm, library) {
    library.def("norm(Tensor matrix) -> Tensor");
    library.impl("norm", c10::kCUDA, &norm);
}

// Importing the module registers the operator.
PyMODINIT_FUNC PyInit_row_norm() {
    static PyModuleDef module = {PyModuleDef_HEAD_INIT, "row_norm", nullptr, -1};
    return PyModule_Create(&module);
}
