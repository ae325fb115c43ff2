# CMake's HIP language loads this file of a ROCm folder. The tests link the mock runtime themselves.
