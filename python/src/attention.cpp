// bitmill_attention on views.
#include "bitmill/attention.h"

#include <deque>

#include "binding.hpp"
#include "element_types.hpp"
#include "fields.hpp"
#include "view.hpp"

namespace bitmill::python {
namespace {

// The arrays of a call that `Fields` has no place for, as matrices that last as long as this object.
class Others {
 public:
  explicit Others(const nb::dict& views) : views_(views) {}

  const bitmill_matrix* numbers(const char* name) {
    const View* view = find(name);
    return view == nullptr ? nullptr : &matrices_.emplace_back(view->matrix(name));
  }

  const bitmill_matrix* list(const char* name) {
    const View* view = find(name);
    if (view == nullptr) return nullptr;
    require_type(view, name, {"int32", "int64"});
    bitmill_matrix& matrix = matrices_.emplace_back(view->untyped_matrix(name));
    matrix.dtype = view->dtype == "int32" ? bitmill_dtype{BITMILL_I32} : bitmill_dtype{BITMILL_I64};
    return &matrix;
  }

 private:
  const View* find(const char* name) const {
    const nb::handle view = views_[name];
    return view.is_none() ? nullptr : &nb::cast<const View&>(view);
  }

  const nb::dict& views_;
  std::deque<bitmill_matrix> matrices_;
};

bitmill_pages pages_of(const View& view, const char* name, const View& keys) {
  if (view.shape.size() != 4 || view.strides[3] != 1) {
    bad_value(std::string(name) + " has shape " + to_text(view.shape) + " and strides " + to_text(view.strides) +
              "; pass [pages, tokens, heads, head size], with the last contiguous");
  }
  require_type(&view, name, {keys.dtype});
  require_output(&view, name, keys.shape);
  if (view.device != keys.device) bad_value("keys and values are on different devices; move one of them");
  return {pointer(view.address), view.strides[0], view.strides[1], view.strides[2]};
}

bitmill_cache cache_of(const View& keys, const View& values, Others& others) {
  auto cache = sized<bitmill_cache>();
  cache.keys = pages_of(keys, "keys", keys);
  cache.values = pages_of(values, "values", keys);
  require_type(&keys, "keys", {"float16", "bfloat16", "float32", "float8_e4m3fn"});
  cache.dtype = named_dtype(keys.dtype, "keys");
  cache.device = keys.device;
  cache.pages = keys.shape[0];
  cache.page_tokens = keys.shape[1];
  cache.heads = keys.shape[2];
  cache.head_size = keys.shape[3];
  cache.table = others.list("table");
  cache.key_scale = others.numbers("key_scale");
  cache.value_scale = others.numbers("value_scale");
  return cache;
}

Extents attention_shape(const View& qkv, const View& keys) {
  require_activations(qkv);
  pages_of(keys, "keys", keys);
  const Extents one = qkv.with_columns("qkv", 1);
  return qkv.with_columns("qkv", std::max<int64_t>(qkv.shape[one.size() - 1] - 2 * keys.shape[2] * keys.shape[3], 0));
}

void attention(const View& qkv, const View& keys, const View& values, const View& out, const nb::dict& views,
               const nb::dict& given, uintptr_t stream) {
  require_output(&out, "out", attention_shape(qkv, keys));
  require_type(&out, "out", {qkv.dtype});
  Others others(views);
  const bitmill_cache cache = cache_of(keys, values, others);
  Fields<bitmill_attention_options> options(given);
  options.abi.stream = pointer(stream);
  options.abi.positions = others.list("positions");
  options.abi.starts = others.list("starts");
  options.abi.slots = others.list("slots");
  run_on(qkv.device, bitmill_attention, options.hold(&qkv, "qkv"), &cache, others.list("lengths"),
         options.hold(&out, "out"), &options.abi);
}

}  // namespace

void bind_attention(nb::module_& module) {
  module.def("attention_shape", [](const View& qkv, const View& keys) { return to_tuple(attention_shape(qkv, keys)); });
  module.def("attention", attention);
}

}  // namespace bitmill::python
