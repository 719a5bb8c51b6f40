# Compiles all the CUDA sources of a project under `ptxrw wrap`, with no change to the project:
#
#   cmake -B build -DCMAKE_PROJECT_INCLUDE=THIS_FILE -DPTXRW_CONTRACTS=app.contract -DPTXRW_OPTIONS=--raise-version

include_guard(GLOBAL)
include("${CMAKE_CURRENT_LIST_DIR}/ptxrwConfig.cmake")

# As a FILEPATH, a relative path on the command line is taken from where cmake was run.
set(PTXRW_CONTRACTS "" CACHE FILEPATH "The contracts of every target, as a list")
set(PTXRW_OPTIONS "" CACHE STRING "The options of ptxrw wrap for every target, as on a command line")

string(REPLACE ";" " " _ptxrw_options "${PTXRW_OPTIONS}")
separate_arguments(_ptxrw_options UNIX_COMMAND "${_ptxrw_options}")
_ptxrw_wrap_later(GLOBAL "${PTXRW_CONTRACTS}" "${_ptxrw_options}")
unset(_ptxrw_options)
