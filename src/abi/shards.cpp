// Slices and joins.
#include <bitmill/shards.h>

#include <algorithm>
#include <cstddef>
#include <map>
#include <vector>

#include "abi/boundary.hpp"
#include "abi/handles.hpp"
#include "format/pieces.hpp"
#include "ops/filling.hpp"
#include "ops/transfers.hpp"

namespace bitmill::abi {
namespace {

using ops::Transfers;

// How many places a range takes of `size`, where a `count` of 0 takes all that it can.
int64_t checked_count(int64_t first, int64_t count, int64_t step, int64_t size, size_t index, const char* what) {
  const int64_t most = first < 0 || first >= size ? 0 : (size - first - 1) / step + 1;
  if (most == 0 || count < 0 || count > most) {
    reject("pieces[", index, "] has first_", what, " = ", first, " and ", what, "s = ", count, ", and its weight has ",
           size, " ", what, "s; keep the piece inside it");
  }
  return count == 0 ? most : count;
}

Piece read_piece(const bitmill_piece& given, size_t index, Transfers& transfers) {
  const bitmill_weight& weight = filled_weight(given.weight, text("pieces[", index, "].weight").c_str());
  if (given.row_step < 0) reject("pieces[", index, "].row_step is ", given.row_step, "; pass 1 or more");
  const int64_t step = std::max<int64_t>(given.row_step, 1);
  const int64_t rows = checked_count(given.first_row, given.rows, step, weight.layout.n, index, "row");
  const int64_t cols = checked_count(given.first_col, given.cols, 1, weight.k(), index, "col");
  Piece piece{static_cast<const Storage&>(weight), given.first_row, rows, step, given.first_col, cols};
  if (weight.gathers()) {
    std::vector<int32_t> map(weight.gathered_k());
    transfers.copy(weight.device, map.data(), weight.map(weight.data).data(), map.size() * sizeof(int32_t));
    piece.places = places_of(map, given.first_col, cols);
  }
  return piece;
}

// A call's arguments, checked.
struct Join {
  Join(const bitmill_piece* first, size_t count, int32_t along, Transfers& transfers)
      : given(read_sized_array(first, count, "pieces")), axis(static_cast<Axis>(along)) {
    if (count == 0) reject("count is 0; pass at least one piece");
    if (along < BITMILL_ALONG_N || along > BITMILL_ALTERNATING) {
      reject("axis is ", along, "; pass BITMILL_ALONG_N, BITMILL_ALONG_K or BITMILL_ALTERNATING");
    }
    for (const bitmill_piece& piece : given) pieces.push_back(read_piece(piece, pieces.size(), transfers));
    arrangement = arrange_pieces(pieces, axis);
  }

  std::vector<bitmill_piece> given;
  Axis axis;
  std::vector<Piece> pieces;
  Arrangement arrangement;
};

}  // namespace
}  // namespace bitmill::abi

using namespace bitmill;

bitmill_status bitmill_pieces_find_spec(const bitmill_piece* pieces, size_t count, int32_t axis,
                                        bitmill_found_spec* found, void* stream) {
  return abi::guarded([&] {
    const size_t size = abi::checked_size(found, "found");
    ops::Transfers transfers(BITMILL_CPU, stream);
    abi::write_sized(found, size, abi::found_spec(abi::Join(pieces, count, axis, transfers).arrangement.storage));
  });
}

bitmill_status bitmill_weight_assemble(bitmill_weight* weight, const bitmill_piece* pieces, size_t count, int32_t axis,
                                       void* stream) {
  return abi::guarded([&] {
    bitmill_weight& target = abi::required(weight, "weight");
    ops::Transfers transfers(target.device, stream);
    abi::Join join(pieces, count, axis, transfers);
    abi::check_found(target, join.arrangement.storage, "pieces");
    const auto is_beside = [&](const bitmill_piece& piece) { return piece.weight->device == target.device; };
    const int home = std::ranges::all_of(join.given, is_beside) ? target.device : BITMILL_CPU;
    fill(target, home, transfers, [&](ops::Site& site) {
      std::map<const bitmill_weight*, const std::byte*> brought;
      for (size_t i = 0; i < count; ++i) {
        const bitmill_weight* source = join.given[i].weight;
        if (!brought.contains(source)) brought[source] = site.bring(*source);
        join.pieces[i].packed = brought[source];
      }
      assemble(site.packer(), join.pieces, join.axis, join.arrangement, site.target());
    });
  });
}
