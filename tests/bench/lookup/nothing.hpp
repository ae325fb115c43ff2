#pragma once
#include <cstdint>

// Each instance returns another number, so that none is folded into another.
template <class IdxT, int Level, int PqBits, int Capacity, bool Precomp, bool SmemLut>
int nothing() {
    return ((((int(sizeof(IdxT)) * 4 + Level) * 16 + PqBits) * 256 + Capacity) * 2 + Precomp) * 2 +
           SmemLut;
}
