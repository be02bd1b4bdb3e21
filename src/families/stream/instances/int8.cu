#include "families/stream/instances/instances.cuh"

template bitmill::kernels::Entry bitmill::kernels::stream_entry<bitmill::Codes::int8>(int);
