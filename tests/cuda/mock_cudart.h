/* What a test calls in mock_cudart.c. */
#ifndef INSTGEN_TESTS_MOCK_CUDART_H
#define INSTGEN_TESTS_MOCK_CUDART_H

/* As in the CUDA runtime. */
int cudaSetDevice(int device);
/* As in the CUDA runtime. */
int cudaGetLastError(void);
/* How many fatbins were loaded. */
int mock_loads(void);

#endif
