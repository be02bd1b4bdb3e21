/* Packs INT4 codes and scales, as a checkpoint would hold them, and multiplies one token by them. */
#include <bitmill/bitmill.h>
#include <stdio.h>
#include <stdlib.h>

enum { N = 48, K = 256, GROUPS = K / 128 };
enum { BF16_ONE = 0x3F80 };

static void check(bitmill_status status) {
  if (status == BITMILL_OK) return;
  fprintf(stderr, "bitmill: %s\n", bitmill_last_error());
  exit(EXIT_FAILURE);
}

static float from_bf16(uint16_t bits) {
  const union {
    uint32_t bits;
    float value;
  } number = {(uint32_t)bits << 16};
  return number.value;
}

int main(void) {
  bitmill_device_info gpu = {.size = sizeof(gpu)};
  const int32_t device = bitmill_get_device_info(0, &gpu) == BITMILL_OK ? 0 : BITMILL_CPU;

  /* W[n][k] = (codes[n][k] - 8) * scales[n][k / 128]. The values keep every sum exact in BF16. */
  static uint8_t codes[N][K];
  static float scales[N][GROUPS];
  for (int n = 0; n < N; ++n) {
    for (int k = 0; k < K; ++k) codes[n][k] = (uint8_t)((n + k / 64) % 16);
    for (int group = 0; group < GROUPS; ++group) scales[n][group] = group == 0 ? 0.5f : 0.25f;
  }
  const bitmill_matrix code_view = {codes, BITMILL_U8, BITMILL_CPU, N, K, K, 1};
  const bitmill_matrix scale_view = {scales, BITMILL_F32, BITMILL_CPU, N, GROUPS, GROUPS, 1};
  const bitmill_codes parts = {.size = sizeof(parts), .codes = &code_view, .scales = &scale_view};
  const bitmill_weight_spec spec = {.size = sizeof(spec), .format = "int4-g128", .n = N, .k = K};
  bitmill_weight* weight = NULL;
  check(bitmill_weight_create(&spec, device, NULL, 0, &weight));
  check(bitmill_weight_pack(weight, &parts, NULL));

  uint16_t token[K];
  uint16_t result[N];
  for (int k = 0; k < K; ++k) token[k] = BF16_ONE;
  bitmill_matrix x = {NULL, BITMILL_BF16, device, 1, K, K, 1};
  bitmill_matrix y = {NULL, BITMILL_BF16, device, 1, N, N, 1};
  check(bitmill_allocate(device, sizeof(token), &x.data));
  check(bitmill_allocate(device, sizeof(result), &y.data));
  check(bitmill_copy(x.data, device, token, BITMILL_CPU, sizeof(token), NULL));
  check(bitmill_matmul(&x, weight, &y, NULL));
  check(bitmill_copy(result, BITMILL_CPU, y.data, device, sizeof(result), NULL));
  bitmill_free(device, x.data);
  bitmill_free(device, y.data);
  bitmill_weight_destroy(weight);

  int wrong = 0;
  for (int n = 0; n < N; ++n) {
    float expected = 0;
    for (int k = 0; k < K; ++k) expected += (float)(codes[n][k] - 8) * scales[n][k / 128];
    wrong += from_bf16(result[n]) != expected;
  }
  printf("%s on %s: %d of %d outputs are right\n", spec.format, device == BITMILL_CPU ? "the CPU" : gpu.name, N - wrong,
         N);
  return wrong == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
