/* The release that these headers belong to. bitmill_version() gives that of the library which was loaded. */
#ifndef BITMILL_VERSION_H_
#define BITMILL_VERSION_H_

/* Macros, so that #if can test them. The build and the Python package read their version here. */
/* NOLINTBEGIN(modernize-macro-to-enum) */
#define BITMILL_VERSION_MAJOR 0
#define BITMILL_VERSION_MINOR 1
#define BITMILL_VERSION_PATCH 0
/* NOLINTEND(modernize-macro-to-enum) */

#define BITMILL_MAKE_VERSION(major, minor, patch) (1000000 * (major) + 1000 * (minor) + (patch))
#define BITMILL_VERSION_NUMBER BITMILL_MAKE_VERSION(BITMILL_VERSION_MAJOR, BITMILL_VERSION_MINOR, BITMILL_VERSION_PATCH)

#endif /* BITMILL_VERSION_H_ */
