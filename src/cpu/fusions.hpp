// The CPU's fusions, before and after a bare product. Both work in FP64 and round once.
#pragma once

#include "format/fusions.hpp"

namespace bitmill::cpu {

void normalize(const bitmill_matrix& x, const bitmill_matrix& gamma, float epsilon, const bitmill_matrix& out);

// `product` has no bias yet. The bias and the residual may be null, and the residual may be y.
void finish(const bitmill_matrix& product, const bitmill_matrix* bias, Gate gate, const bitmill_matrix* residual,
            const bitmill_matrix& y);

}  // namespace bitmill::cpu
