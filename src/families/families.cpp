// The list of kernel families.
#include <array>
#include <span>

#include "plan/family.hpp"

// clang-format off
namespace bitmill::families {

// NOLINTBEGIN(readability-redundant-declaration): only a unity build has seen a family's definition before.
namespace stream { extern const plan::Family kFamily, kGroupedFamily; }
namespace wgmma { extern const plan::Family kFamily, kGroupedFamily; }
namespace w8a8_mma { extern const plan::Family kFamily, kPackedFamily; }
namespace w8a8_wgmma { extern const plan::Family kFamily, kPackedFamily, kGroupedFamily; }
namespace cublaslt { extern const plan::Family kFamily, kPackedFamily; }
// NOLINTEND(readability-redundant-declaration)

constexpr std::array kAll = {
    &stream::kFamily, &wgmma::kFamily, &w8a8_mma::kPackedFamily, &w8a8_wgmma::kPackedFamily,  // matmul
    &cublaslt::kPackedFamily,
    &w8a8_mma::kFamily, &w8a8_wgmma::kFamily, &cublaslt::kFamily,                             // scaled_mm
    &stream::kGroupedFamily, &wgmma::kGroupedFamily, &w8a8_wgmma::kGroupedFamily,             // experts
};

}  // namespace bitmill::families
// clang-format on

std::span<const bitmill::plan::Family* const> bitmill::plan::all_families() { return families::kAll; }
