/* Finds the CUDA toolkit, and tells its headers from all others. */
#ifndef INSTGEN_TOOLCHAIN_TOOLKIT_H
#define INSTGEN_TOOLCHAIN_TOOLKIT_H

/* The folder whose include/ has the CUDA headers, or NULL. Tries `given`, or if that is NULL the
 * nvcc on PATH, CUDA_PATH, CUDA_HOME and /usr/local/cuda. It follows a folder of links into the
 * toolkit behind it, and starts no program. */
const char *toolkit_find(const char *given);
/* The name by which the toolkit offers the header at `path`, or NULL if it is not the toolkit's. */
const char *toolkit_header_name(const char *toolkit, const char *path);
/* The toolkit's version: 13000 for 13.0. */
int toolkit_version(const char *toolkit);
/* The toolkit's nvcc, or NULL. */
const char *toolkit_nvcc(const char *toolkit);

#endif
