/* Weights from a checkpoint's own integer tensors, for engines that have a loader. The conventions are bitmill.h's.
 *
 * FP8, NVFP4, MXFP4 and unpacked integer tensors need none of this: bitmill_weight_pack takes them as stored. */
#ifndef BITMILL_LAYOUTS_H_
#define BITMILL_LAYOUTS_H_

#include "bitmill.h"

#ifdef __cplusplus
extern "C" {
#endif

/* One layer's tensors, on any devices and with any strides, and what its checkpoint's configuration says of them.
 * W = (code - zero) * scale. There are B = cdiv(K, group_size) groups, and E(n) elements hold n codes or zero points.
 *
 *   layout                codes                         scales   zeros
 *   "gptq"                I32 [E(K), N]                 [B, N]   I32 [B, E(N)], each stored less 1
 *   "gptqmodel"           the same                      [B, N]   the same, with the ones taken from whole words
 *   "gptq-masked"         the same                      [B, N]   the same, with each field wrapping by itself
 *   "gptq-v2"             the same                      [B, N]   I32 [B, E(N)]
 *   "gptq-planar"         the same, in bit planes       [B, N]   the same, in bit planes
 *   "awq"                 I32 [K, E(N)]                 [B, N]   I32 [B, E(N)]
 *   "compressed-tensors"  I32 [N, E(K)]                 [N, B]   I32 [E(N), B], or signed I8 [N, B]
 *   "matmul-nbits"        U8 [N, E(B * group_size)]     [N, B]   U8 [N, E(B)], or floats [N, B]
 *
 * Fields of 3, 5, 6 or 7 bits straddle words, except in "compressed-tensors-padded", which is compressed-tensors as it
 * was written before 0.18. "gptq" refuses a zero point of 0 wherever the writers of GPTQ v1 disagree on its neighbours.
 *
 * In compressed-tensors and "matmul-nbits", scales and zeros may also be flat, as one row. Without groups, scales and
 * unpacked zeros may be [1, 1], for the whole tensor. */
typedef struct bitmill_tensors {
  size_t size;
  const char* layout;
  const bitmill_matrix* codes;
  const bitmill_matrix* scales; /* F16, BF16 or F32; the weight keeps the type */
  const bitmill_matrix* zeros;  /* without them the layer is symmetric, which GPTQ and AWQ must then say below */
  const bitmill_matrix* g_idx;  /* optional, I32 [1, K]: each input's group. Act-order makes the weight gathered. */
  int64_t bits;                 /* 2 to 8, by default 4; up to 4 are stored as int4, and more as int8 */
  int64_t group_size;           /* 16 or more; 0 or -1 for whole rows */
  int64_t k;                    /* the layer's inputs; by default, as many as `codes` has room for */
  int64_t symmetric; /* nonzero: every zero point is 2^(bits-1). That is checked, and the weight stores none. */
  /* For a shard along K that comes with its part of g_idx and with all the layer's groups, as an act-order one must:
   * the whole layer's inputs, from which B follows. */
  int64_t whole_k;
} bitmill_tensors;

/* The spec of the weight that holds the tensors exactly. Checks all but the values of the codes, and reads the other
 * tensors after the stream's earlier work. */
BITMILL_API bitmill_status bitmill_tensors_find_spec(const bitmill_tensors* tensors, bitmill_found_spec* found,
                                                     void* stream);

/* Fills or refills a weight of that spec, as bitmill_weight_pack does. No value is rounded. */
BITMILL_API bitmill_status bitmill_weight_import(bitmill_weight* weight, const bitmill_tensors* tensors, void* stream);

#ifdef __cplusplus
}
#endif

#endif /* BITMILL_LAYOUTS_H_ */
