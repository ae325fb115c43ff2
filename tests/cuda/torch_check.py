"""Run in the folder of the built example specs/examples/torch: compares its operator with PyTorch's own."""

import sys

import torch

sys.path.insert(0, ".")
__import__("row_norm")
norm = torch.ops.row_norm.norm

torch.manual_seed(0)
compared = 0
with torch.cuda.stream(torch.cuda.Stream()):
    for dtype in torch.float16, torch.bfloat16, torch.float32, torch.float64:
        for rows, columns in (0, 5), (3, 0), (1, 1), (7, 32), (5, 33), (300, 1000):
            matrix = torch.randn(columns, rows, dtype=torch.float64).to(dtype).t()
            torch.testing.assert_close(norm(matrix.cuda()).cpu(), matrix.double().norm(dim=1).to(dtype))
            compared += 1
print(compared, "results agree")
try:
    norm(torch.ones(2, 2, dtype=torch.int32).cuda())
except RuntimeError as error:
    print(error)
