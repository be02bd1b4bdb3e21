#include "format/pieces.hpp"

#include <algorithm>
#include <utility>

#include "base/error.hpp"
#include "format/packing/packer.hpp"

namespace bitmill {
namespace {

void check_fit(const Piece& first, const Piece& piece, size_t index, Axis axis) {
  const Format& wanted = first.storage.layout.format;
  const Format& format = piece.storage.layout.format;
  if (format.codes != wanted.codes || format.has_row_factors() != wanted.has_row_factors()) {
    reject("piece ", index, " is ", format_name(format), " and piece 0 is ", format_name(wanted),
           "; join only weights with the same kind of codes");
  }
  if (axis != Axis::k && piece.cols != first.cols) {
    reject("piece ", index, " has K = ", piece.cols, " and piece 0 has K = ", first.cols,
           "; a join along N needs the same K");
  }
  if (axis != Axis::n && piece.rows != first.rows) {
    reject("piece ", index, " has N = ", piece.rows, " and piece 0 has N = ", first.rows, "; a join ",
           axis == Axis::k ? "along K" : "of alternating rows", " needs the same N");
  }
}

// Wide enough for every piece, with a scale per row.
Format common_format(std::span<const Piece> pieces) {
  Format common = pieces[0].storage.layout.format;
  common.sharing = Sharing::row;
  for (const Piece& piece : pieces) {
    const Format& format = piece.storage.layout.format;
    if (format.scales != common.scales) common.scales = Scales::f32;
    common.zeros = std::max(common.zeros, format.zeros);
    if (format.group != 0 && (common.group == 0 || format.group < common.group)) common.group = format.group;
  }
  return common;
}

bool keeps_blocks(std::span<const Piece> pieces, Axis axis) {
  return axis != Axis::alternating && std::ranges::all_of(pieces, [&](const Piece& piece) {
           const bool may_end_short = axis == Axis::k || &piece == &pieces.back();
           return piece.storage.layout.format.sharing == Sharing::block && piece.row_step == 1 &&
                  piece.first_row % kBlockSide == 0 && (may_end_short || piece.rows % kBlockSide == 0);
         });
}

// The group of each input, among those that have any.
struct Labels {
  std::vector<int32_t> of_inputs;
  int32_t groups = 0;
};

Labels labels_of(const Piece& piece) {
  const Layout& layout = piece.storage.layout;
  Labels labels{std::vector<int32_t>(piece.cols)};
  std::vector<int32_t> ranks(layout.groups);
  for (int64_t input = 0; input < piece.cols; ++input) {
    const uint32_t group = static_cast<uint32_t>(piece.place(input)) / static_cast<uint32_t>(layout.group);
    labels.of_inputs[input] = static_cast<int32_t>(group);
    ranks[group] = 1;
  }
  for (int32_t& rank : ranks) labels.groups += std::exchange(rank, labels.groups);
  for (int32_t& label : labels.of_inputs) label = ranks[label];
  return labels;
}

// Splits the groups wherever the other's do, keeping their order.
void refine(Labels& labels, const Labels& other) {
  if (labels.of_inputs == other.of_inputs) return;
  const auto key = [&](size_t input) { return labels.of_inputs[input] * kMaxCols + other.of_inputs[input]; };
  std::vector<int64_t> keys(labels.of_inputs.size());
  for (size_t input = 0; input < keys.size(); ++input) keys[input] = key(input);
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  for (size_t input = 0; input < labels.of_inputs.size(); ++input) {
    labels.of_inputs[input] = static_cast<int32_t>(std::ranges::lower_bound(keys, key(input)) - keys.begin());
  }
  labels.groups = static_cast<int32_t>(keys.size());
}

std::vector<int32_t> labels_along_n(std::span<const Piece> pieces) {
  Labels labels = labels_of(pieces[0]);
  int32_t most_of_one = labels.groups;
  for (const Piece& piece : pieces.subspan(1)) {
    const Labels own = labels_of(piece);
    most_of_one = std::max(most_of_one, own.groups);
    refine(labels, own);
  }
  // Two act-orders split each other into groups of one or two inputs, and the padding would be most of the weight.
  if (!std::ranges::is_sorted(labels.of_inputs) && labels.groups > most_of_one) {
    reject("the pieces put their inputs into different groups, as two act-orders do; keep them as separate weights");
  }
  return std::move(labels.of_inputs);
}

std::vector<int32_t> labels_along_k(std::span<const Piece> pieces) {
  int64_t k = 0;
  for (const Piece& piece : pieces) k += piece.cols;
  if (k > kMaxCols) reject("the pieces have K = ", k, " together; K must be at most ", kMaxCols);
  std::vector<int32_t> labels;
  int32_t groups = 0;
  for (const Piece& piece : pieces) {
    const Labels own = labels_of(piece);
    for (const int32_t label : own.of_inputs) labels.push_back(groups + label);
    groups += own.groups;
  }
  return labels;
}

// Whether the pieces' groups are the result's as they stand. Labelling the inputs would be most of a small join.
bool share_groups(std::span<const Piece> pieces, Axis axis) {
  const int32_t group = pieces[0].storage.layout.format.group;
  return axis != Axis::k && std::ranges::all_of(pieces, [&](const Piece& piece) {
           return !piece.storage.gathers() && piece.storage.layout.format.group == group &&
                  (group == 0 || piece.first_col % group == 0);
         });
}

// Whether every piece stores each input where the result does, as those of one act-order do. Padding rules that out,
// since a piece may hold any codes there.
bool share_order(std::span<const Piece> pieces, Axis axis, const Arrangement& arrangement) {
  const std::vector<int32_t>& map = arrangement.map;
  if ((axis == Axis::k && pieces.size() > 1) || std::ssize(map) != pieces[0].cols) return false;
  const std::vector<int32_t> places = places_of(map, 0, pieces[0].cols);
  return std::ranges::all_of(pieces, [&](const Piece& piece) { return piece.places == places; });
}

}  // namespace

std::vector<int32_t> places_of(std::span<const int32_t> map, int64_t first_col, int64_t cols) {
  std::vector<int32_t> places(cols);
  for (int32_t col = 0; col < std::ssize(map); ++col) {
    if (map[col] >= first_col && map[col] < first_col + cols) places[map[col] - first_col] = col;
  }
  return places;
}

Arrangement arrange_pieces(std::span<const Piece> pieces, Axis axis) {
  int64_t n = 0;
  for (size_t index = 0; index < pieces.size(); ++index) {
    check_fit(pieces[0], pieces[index], index, axis);
    n = pieces[index].rows + (axis != Axis::k ? n : 0);
  }
  const Format common = common_format(pieces);
  Arrangement result = share_groups(pieces, axis)
                           ? Arrangement{make_storage(common, n, pieces[0].cols, 0)}
                           : arrange(common, n, axis != Axis::k ? labels_along_n(pieces) : labels_along_k(pieces));
  const Storage& storage = result.storage;
  Format format = storage.layout.format;
  if (pieces.size() == 1 && pieces[0].storage.layout.format.sharing == Sharing::tensor)
    format.sharing = Sharing::tensor;
  if (format.group == kBlockSide && keeps_blocks(pieces, axis)) format.sharing = Sharing::block;
  result.storage = make_storage(format, n, storage.k(), storage.gathered_k());
  return result;
}

void assemble(packing::Packer& packer, std::span<const Piece> pieces, Axis axis, const Arrangement& arrangement,
              std::byte* packed) {
  const auto narrow = [](int64_t value) { return static_cast<uint32_t>(value); };
  std::vector<packing::PlacedPiece> placed;
  const bool as_stored = share_order(pieces, axis, arrangement);
  int64_t start = 0;
  for (const Piece& piece : pieces) {
    placed.push_back({{piece.storage.layout, piece.packed},
                      as_stored ? nullptr : packer.hold(piece.places),
                      narrow(piece.first_row),
                      narrow(piece.row_step),
                      as_stored ? 0 : narrow(piece.first_col),
                      narrow(piece.cols),
                      narrow(start)});
    start += axis == Axis::k ? piece.cols : piece.rows;
  }
  const packing::PieceSource source{packer.hold(placed), narrow(std::ssize(placed)), axis,
                                    as_stored ? nullptr : packer.hold(arrangement.map)};
  packer.write({arrangement.storage.layout, packed}, source, [](const packing::Fault& fault) {
    reject("piece ", fault.index, " and piece 0 have different global scales in row ", fault.row,
           ", or one multiplies and one divides; a row has only one, so keep them as separate weights");
  });
  packer.write_map(arrangement.storage, arrangement.map, packed);
}

}  // namespace bitmill
