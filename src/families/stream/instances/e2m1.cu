#include "families/stream/instances/instances.cuh"

template bitmill::kernels::Entry bitmill::kernels::stream_entry<bitmill::Codes::e2m1>(int);
