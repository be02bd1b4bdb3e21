#include "families/wgmma/instances/instances.cuh"

template bitmill::kernels::Entry bitmill::kernels::tile_entry<2>(int);
