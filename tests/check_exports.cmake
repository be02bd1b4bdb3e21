# Fails unless LIBRARY exports the functions that the C headers in the folder HEADERS declare, and nothing else.
# Also takes NM.
execute_process(COMMAND ${NM} --dynamic --defined-only ${LIBRARY} OUTPUT_VARIABLE listing COMMAND_ERROR_IS_FATAL ANY)
string(REGEX MATCHALL "[^ \n]+\n" exported "${listing}")
list(TRANSFORM exported STRIP)
list(SORT exported)

file(GLOB headers ${HEADERS}/*.h)
foreach(header IN LISTS headers)
  file(STRINGS ${header} lines REGEX "^BITMILL_API ")
  list(APPEND declared "${lines}")
endforeach()
string(REGEX MATCHALL "bitmill_[a-z0-9_]+\\(" declared "${declared}")
list(TRANSFORM declared REPLACE "\\(" "")
list(SORT declared)

if(NOT exported STREQUAL declared)
  message(FATAL_ERROR "The library exports\n  ${exported}\nbut its headers declare\n  ${declared}")
endif()
