/* Which schedule a product runs on a GPU, and measuring which one it should. The conventions are bitmill.h's.
 *
 * The first of these that has a route decides: the call's own schedule, an override, the user's table, the shipped
 * table for the GPU, the cost model. On a GB10, the published rule for FP8 weights comes before the cost model.
 *
 * Settings hold for the whole process, and from the next call on: a captured graph keeps its plans. Size workspaces
 * after changing them.
 *
 * Each setting starts from an environment variable, read once. If that is invalid, whatever needs a route fails and
 * names it, until the setting's function replaces it. */
#ifndef BITMILL_ROUTING_H_
#define BITMILL_ROUTING_H_

#include "bitmill.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Routing tables ---- */

/* Do not change or destroy a table while another thread uses it. */
typedef struct bitmill_table bitmill_table;

BITMILL_API bitmill_status bitmill_table_create(bitmill_table** table); /* with no routes */
BITMILL_API bitmill_status bitmill_table_load(const char* path, bitmill_table** table);
BITMILL_API bitmill_status bitmill_table_get_shipped(bitmill_table** table); /* a copy, for all GPUs */
BITMILL_API void bitmill_table_destroy(bitmill_table* table);                /* accepts NULL */

/* Adds the routes of `newer`. Where both have one for the same GPU, problem and M, the newer one stays. */
BITMILL_API bitmill_status bitmill_table_merge(bitmill_table* table, const bitmill_table* newer);

/* Replaces the file in one step, or leaves it as it was. So that no draft stays behind, a signal that the program does
 * not handle, and that would end it, is put off during that step. */
BITMILL_API bitmill_status bitmill_table_save(const bitmill_table* table, const char* path);

/* Saves likewise, but keeps the routes of the file, which may be absent or empty. They count as older than those of
 * `table`, and as newer than those of `older`, which may be NULL. Any number of threads and processes may do this to
 * one file at once. It fails if one of them holds the file's lock for 60 seconds. */
BITMILL_API bitmill_status bitmill_table_merge_into_file(const bitmill_table* table, const char* path,
                                                         const bitmill_table* older);

/* The texts live until the table is changed or destroyed. */
typedef struct bitmill_route {
  size_t size;
  const char* gpu;
  int64_t sm_count;
  /* "matmul" or "matmul-invariant"; with FP8 activations "matmul-fp8", "matmul-fp8-fast" or "matmul-fp8-groups",
   * and with INT8 ones "matmul-int8"; "scaled_mm" or "scaled_mm-fast". For experts, "experts-up" or "experts-down"
   * stands for "matmul", and their numbers follow, as in "experts-up-fp8/8-of-256/32-here/1-shared" */
  const char* operation;
  const char* format;
  int64_t n, k, min_m, max_m;
  const char* schedule;
  double us, default_us; /* at the largest M that was timed; 0 if the route has no evidence */
  int64_t samples;
  char skipped[512]; /* why `device` would not use it, or "" */
} bitmill_route;

/* Writes up to `capacity` routes, and sets *count to how many there are. Set routes[0].size; it is the array's stride.
 * `device` is as in bitmill_problem, or NULL to judge only whether this build understands each route. */
BITMILL_API bitmill_status bitmill_table_get_routes(const bitmill_table* table, const char* device,
                                                    bitmill_route* routes, size_t capacity, size_t* count);

/* ---- Settings ---- */

/* Makes a copy of `table` the user's table; NULL for none. BITMILL_TABLE names files, with ':' between them, of which
 * the later ones win. A route that cannot run a call is passed over, and bitmill_explain says why. */
BITMILL_API bitmill_status bitmill_set_table(const bitmill_table* table);

/* With 0, neither the user's nor the shipped table is used. BITMILL_USE_TABLES is 0 or 1. */
BITMILL_API bitmill_status bitmill_use_tables(int32_t use);

/* Replaces all overrides, as BITMILL_OVERRIDES gives them; NULL or "" for none. Each is a schedule, after an optional
 * filter and a colon. Semicolons part them, and the first that matches applies:
 *   "format=nvfp4,n=4096,k=14336,m=1-16:k_split=4; operation=scaled_mm,m=8192-:cublaslt=1; tile=0"
 * Experts match only a filter with operation=experts, experts-up or experts-down.
 * Rejects a schedule that no kernel has. A product that its override cannot run fails. */
BITMILL_API bitmill_status bitmill_set_overrides(const char* overrides);

/* "measured", the default, or "published": rules from other engines take the place of both tables. BITMILL_POLICY. */
BITMILL_API bitmill_status bitmill_set_policy(const char* policy);

enum { BITMILL_LOG_OFF = 0, BITMILL_LOG_ROUTES = 1 }; /* BITMILL_LOG is "off" or "routes" */

/* Runs on the thread that made the call, and perhaps under graph capture. */
typedef void (*bitmill_log_function)(const char* line, void* context);

/* BITMILL_LOG_ROUTES reports each route the first time that a product takes it: to `function`, or with NULL to stderr.
 */
BITMILL_API bitmill_status bitmill_set_log(int32_t level, bitmill_log_function function, void* context);

typedef struct bitmill_routing {
  size_t size;
  const char* policy;
  const char* overrides; /* lives until the thread calls bitmill_get_routing again */
  int64_t use_tables, log_level;
  int64_t table_routes; /* in the user's table */
} bitmill_routing;
BITMILL_API bitmill_status bitmill_get_routing(bitmill_routing* routing);

/* ---- Tuning ---- */

typedef struct bitmill_tune_progress {
  size_t size;
  int64_t problem, m;  /* the problem's index, and the M that is done */
  int64_t done, total; /* values of M, over all problems */
  /* The fastest of our own schedules. NULL if the time ran out, so that this M has no route. */
  const char* schedule;
  double us, default_us;
  double cublaslt_us; /* 0 unless cuBLASLt is faster still */
  int64_t timed, candidates;
  const char* warning; /* about a challenger that gave a wrong result, or "" */
} bitmill_tune_progress;

/* Returns 0 to go on. Anything else ends the run, which then returns BITMILL_OK. */
typedef int32_t (*bitmill_progress_function)(const bitmill_tune_progress* progress, void* context);

typedef struct bitmill_tune_options {
  size_t size;
  int64_t min_m;     /* each problem is tuned from this, by default 1, up to its own m */
  const int64_t* ms; /* or at exactly these `m_count` values, such as the batch sizes of an engine's graphs */
  size_t m_count;
  double seconds;              /* for the whole run; the default is 10 for each problem */
  int64_t no_dependent_launch; /* nonzero: time the calls as they run behind another library's kernel */
  int64_t no_cublaslt;         /* nonzero: leave it out of the candidates */
  const char* path;            /* a file: it and the table first fill each other's gaps; new routes go to both */
  bitmill_progress_function progress;
  void* context;
} bitmill_tune_options;

/* Times each problem's candidates on random values, and merges the routes into `table` one M at a time, so that a run
 * which fails or is ended keeps what it found. It does not make that the user's table. Each problem names a device as
 * "cuda:N", and has no schedule or policy. Problems that `follows` joins are one block: they have the first one's
 * device and m, short calls are timed in their order, and the times of those routes are the whole block's. The up
 * and the down product of experts must be a block of just those two, which is timed as one call of bitmill_moe. Set
 * problems[0].size; it is the array's stride. `options` may be NULL. */
BITMILL_API bitmill_status bitmill_tune(const bitmill_problem* problems, size_t count,
                                        const bitmill_tune_options* options, bitmill_table* table);

#ifdef __cplusplus
}
#endif

#endif /* BITMILL_ROUTING_H_ */
