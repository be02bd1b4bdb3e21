#include "format/pieces.hpp"

#include <algorithm>
#include <numeric>
#include <utility>

#include "base/error.hpp"
#include "format/rows.hpp"

namespace bitmill {
namespace {

// ---- The weight that holds the pieces ----

void check_fit(const Piece& first, const Piece& piece, size_t index, Axis axis) {
  const Format& wanted = first.storage.layout.format;
  const Format& format = piece.storage.layout.format;
  if (format.codes != wanted.codes || format.has_row_factors() != wanted.has_row_factors()) {
    reject("piece ", index, " is ", format_name(format), " and piece 0 is ", format_name(wanted),
           "; join only weights with the same kind of codes");
  }
  if (axis != Axis::k && piece.places.size() != first.places.size()) {
    reject("piece ", index, " has K = ", piece.places.size(), " and piece 0 has K = ", first.places.size(),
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

// Splits the labels' groups wherever the piece's groups do, keeping their order. Returns how many there then are.
size_t refine(std::span<int32_t> labels, const Piece& piece) {
  const auto key = [&](size_t input) {
    return labels[input] * kMaxCols + piece.places[input] / piece.storage.layout.group;
  };
  std::vector<int64_t> keys(labels.size());
  for (size_t input = 0; input < labels.size(); ++input) keys[input] = key(input);
  std::ranges::sort(keys);
  keys.erase(std::unique(keys.begin(), keys.end()), keys.end());
  for (size_t input = 0; input < labels.size(); ++input) {
    labels[input] = static_cast<int32_t>(std::ranges::lower_bound(keys, key(input)) - keys.begin());
  }
  return keys.size();
}

std::vector<int32_t> labels_along_n(std::span<const Piece> pieces) {
  std::vector<int32_t> labels(pieces[0].places.size());
  size_t groups = 0, most_of_one = 0;
  for (const Piece& piece : pieces) {
    std::vector<int32_t> own(labels.size());
    most_of_one = std::max(most_of_one, refine(own, piece));
    groups = refine(labels, piece);
  }
  // Two act-orders split each other into groups of one or two inputs, and the padding would be most of the weight.
  if (!std::ranges::is_sorted(labels) && groups > most_of_one) {
    reject("the pieces put their inputs into different groups, as two act-orders do; keep them as separate weights");
  }
  return labels;
}

std::vector<int32_t> labels_along_k(std::span<const Piece> pieces) {
  int64_t k = 0;
  for (const Piece& piece : pieces) k += std::ssize(piece.places);
  if (k > kMaxCols) reject("the pieces have K = ", k, " together; K must be at most ", kMaxCols);
  std::vector<int32_t> labels;
  int32_t groups = 0;
  for (const Piece& piece : pieces) {
    std::vector<int32_t> own(piece.places.size());
    const size_t more = refine(own, piece);
    for (const int32_t label : own) labels.push_back(groups + label);
    groups += static_cast<int32_t>(more);
  }
  return labels;
}

// ---- Its values ----

// Which columns of the result come from one piece, and from where.
struct Source {
  const Piece* piece;
  int64_t first_row;                              // of the result
  std::vector<std::pair<int32_t, int32_t>> cols;  // to, from
  std::vector<std::pair<int32_t, int32_t>> groups;

  // Returns the row's factor.
  RowFactor copy(int64_t index, Row& to) const {
    Row row(piece->storage.layout);
    read_row(piece->storage.layout, piece->packed, piece->first_row + (index - first_row) * piece->row_step, row);
    with_codes(piece->storage.layout.format.codes, [&](auto codes) {
      for (const auto& [col, from] : cols) to.codes_of<codes.value>()[col] = row.codes_of<codes.value>()[from];
    });
    for (const auto& [group, from] : groups) {
      to.scales[group] = row.scales[from];
      to.zeros[group] = row.zeros[from];
    }
    return row.factor;
  }
};

std::vector<Source> sources_of(std::span<const Piece> pieces, Axis axis, const Arrangement& arrangement) {
  const int64_t group = arrangement.storage.layout.group;
  std::vector<Source> sources;
  int64_t first_row = 0, first_input = 0;
  for (const Piece& piece : pieces) {
    Source& source = sources.emplace_back(Source{&piece, first_row, {}, {}});
    for (int32_t col = 0; col < std::ssize(arrangement.map); ++col) {
      const int64_t input = arrangement.map[col] - first_input;
      if (input < 0 || input >= std::ssize(piece.places)) continue;
      source.cols.emplace_back(col, piece.places[input]);
      if (col % group == 0) source.groups.emplace_back(col / group, piece.places[input] / piece.storage.layout.group);
    }
    if (axis == Axis::n) first_row += piece.rows;
    if (axis == Axis::k) first_input += std::ssize(piece.places);
  }
  return sources;
}

}  // namespace

std::vector<int32_t> places_of(const Storage& storage, std::span<const int32_t> map, int64_t first_col, int64_t cols) {
  std::vector<int32_t> places(cols);
  if (!storage.gathers()) std::iota(places.begin(), places.end(), first_col);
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
  Arrangement result =
      arrange(common_format(pieces), n, axis != Axis::k ? labels_along_n(pieces) : labels_along_k(pieces));
  const Storage& storage = result.storage;
  Format format = storage.layout.format;
  if (pieces.size() == 1 && pieces[0].storage.layout.format.sharing == Sharing::tensor)
    format.sharing = Sharing::tensor;
  if (format.group == kBlockSide && keeps_blocks(pieces, axis)) format.sharing = Sharing::block;
  result.storage = make_storage(format, n, storage.k(), storage.gathered_k());
  return result;
}

void assemble(std::span<const Piece> pieces, Axis axis, const Arrangement& arrangement, std::byte* packed) {
  const std::vector<Source> all = sources_of(pieces, axis, arrangement);
  write_rows(arrangement.storage.layout, packed, [&](int64_t index, std::span<float> /*scratch*/, Row& row) {
    std::ranges::fill(row.codes, 0);
    if (axis == Axis::n) {
      row.factor = std::prev(std::ranges::upper_bound(all, index, {}, &Source::first_row))->copy(index, row);
      return;
    }
    if (axis == Axis::alternating) {
      row.factor = all[index % std::ssize(all)].copy(index / std::ssize(all), row);
      return;
    }
    row.factor = all[0].copy(index, row);
    for (size_t piece = 1; piece < all.size(); ++piece) {
      if (all[piece].copy(index, row) == row.factor) continue;
      reject("piece ", piece, " and piece 0 have different global scales in row ", index,
             ", or one multiplies and one divides; a row has only one, so keep them as separate weights");
    }
  });
  arrangement.storage.write_map(arrangement.map, packed);
}

}  // namespace bitmill
