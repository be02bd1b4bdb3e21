// C++17 ownership and exceptions over experts.h, whose comments say what each call does.
#pragma once

#include <bitmill/experts.h>

#include <bitmill/bitmill.hpp>

namespace bitmill {  // NOLINT(modernize-concat-nested-namespaces): a nested inline name needs C++20
inline namespace v1 {

// Over two buffers, which must outlive it. Move-only.
class Experts {
 public:
  Experts(const bitmill_experts_spec& spec, int32_t device, const void* up, size_t up_bytes, const void* down,
          size_t down_bytes)
      : handle_(detail::result_of<bitmill_experts*>(nullptr, bitmill_experts_create, &spec, device, up, up_bytes, down,
                                                    down_bytes)) {}
  Experts(const bitmill_experts_spec& spec, const Buffer& up, const Buffer& down)
      : Experts(spec, up.device(), up.data(), up.size(), down.data(), down.size()) {}

  [[nodiscard]] const bitmill_experts* get() const noexcept { return handle_.get(); }
  [[nodiscard]] size_t workspace_bytes(int64_t max_m, int64_t top_k,
                                       const bitmill_moe_options& options = sized<bitmill_moe_options>()) const {
    return detail::result_of(size_t{}, bitmill_moe_workspace_bytes, get(), max_m, top_k, &options);
  }

 private:
  struct Destroy {
    void operator()(bitmill_experts* experts) const noexcept { bitmill_experts_destroy(experts); }
  };
  std::unique_ptr<bitmill_experts, Destroy> handle_;
};

inline void moe(const bitmill_matrix& x, const Experts& experts, const bitmill_matrix& ids,
                const bitmill_matrix& weights, const bitmill_matrix& y,
                const bitmill_moe_options& options = sized<bitmill_moe_options>()) {
  check(bitmill_moe(&x, experts.get(), &ids, &weights, &y, &options));
}

// For options with a router.
inline void moe(const bitmill_matrix& x, const Experts& experts, const bitmill_matrix& y,
                const bitmill_moe_options& options) {
  check(bitmill_moe(&x, experts.get(), nullptr, nullptr, &y, &options));
}

inline std::vector<bitmill_step> explain_steps(const bitmill_problem& up, const bitmill_problem& down) {
  return detail::list_of<bitmill_step>(bitmill_moe_explain, &up, &down);
}

}  // namespace v1
}  // namespace bitmill
