# cuVS's matrices.
