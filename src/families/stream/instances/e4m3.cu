#include "families/stream/instances/instances.cuh"

template bitmill::kernels::Entry bitmill::kernels::stream_entry<bitmill::Codes::e4m3>(int);
