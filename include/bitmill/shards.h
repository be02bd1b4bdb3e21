/* Exact slices and joins of weights, for tensor parallelism and fused layers. The conventions are bitmill.h's. */
#ifndef BITMILL_SHARDS_H_
#define BITMILL_SHARDS_H_

#include "bitmill.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A rectangle of a weight, cut anywhere. The defaults give the whole weight. */
typedef struct bitmill_piece {
  size_t size;
  const bitmill_weight* weight; /* on any device */
  int64_t first_row, rows;      /* by default, all rows from the first on */
  int64_t row_step;             /* 1 by default; 2 takes every other row */
  int64_t first_col, cols;      /* as for rows */
} bitmill_piece;

enum {
  BITMILL_ALONG_N = 0,
  BITMILL_ALONG_K = 1,
  BITMILL_ALTERNATING = 2 /* along N, with a row of each piece in turn, as a gate needs. All have the same shape */
};

/* The spec of the weight that holds `count` pieces exactly, one after the other along `axis`. Its format may be finer
 * than theirs, and it may be gathered. Set pieces[0].size; it is the array's stride. */
BITMILL_API bitmill_status bitmill_pieces_find_spec(const bitmill_piece* pieces, size_t count, int32_t axis,
                                                    bitmill_found_spec* found, void* stream);

/* Fills or refills a weight of that spec, as bitmill_weight_pack does. No value is rounded. */
BITMILL_API bitmill_status bitmill_weight_assemble(bitmill_weight* weight, const bitmill_piece* pieces, size_t count,
                                                   int32_t axis, void* stream);

#ifdef __cplusplus
}
#endif

#endif /* BITMILL_SHARDS_H_ */
