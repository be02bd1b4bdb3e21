/* bitmill in ONNX Runtime 1.24 or later. See docs/onnxruntime.md.
 *
 * On the CPU, libbitmill_ort.so is a plug-in execution provider: register it, and append its one device.
 * On CUDA, onnxruntime's graphs take only nodes of its own provider. So the functions below turn a model's nodes into
 * custom operators of that one, which the same library then registers. The model's files are only read. */
#ifndef BITMILL_ORT_H_
#define BITMILL_ORT_H_

#include <bitmill/bitmill.h>

#ifdef __cplusplus
extern "C" {
#endif

#define BITMILL_ORT_PROVIDER "BitmillExecutionProvider"

typedef struct bitmill_ort_model bitmill_ort_model;

typedef struct bitmill_ort_source {
  size_t size;
  const char* path; /* of an .onnx file, or NULL for the bytes of one */
  const void* bytes;
  size_t byte_count;
  const char* folder; /* with `bytes`, where any external data lies */
  int64_t device;
} bitmill_ort_source;

/* Packs the weights of the nodes that bitmill can run on the device. The library must be registered as an execution
 * provider. Returns NULL if it fails, and bitmill_ort_last_error() then says why. */
BITMILL_API bitmill_ort_model* bitmill_ort_rewrite(const bitmill_ort_source* source);
BITMILL_API const char* bitmill_ort_last_error(void);

/* The rewritten model, without those weights. Its external data is in the source's folder: for a path, that of the file
 * to which any links lead. */
BITMILL_API const void* bitmill_ort_model_bytes(const bitmill_ort_model* model, size_t* count);

/* Sessions can be made of those bytes until this call, and keep what they need. It accepts NULL. */
BITMILL_API void bitmill_ort_model_destroy(bitmill_ort_model* model);

#ifdef __cplusplus
}
#endif

#endif /* BITMILL_ORT_H_ */
