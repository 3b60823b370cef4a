# The archive's program: the objects of `animbus`, linked again to need no shared library.
include(CheckSourceRuns)

# static_twin(VARIABLE SHARED_LIBRARY): one from another folder could be of another version.
function(static_twin variable shared)
  string(REGEX REPLACE "\\.so[.0-9]*$" ".a" static "${shared}")
  if(NOT static MATCHES "\\.a$" OR NOT EXISTS "${static}")
    set(static NOTFOUND)
  endif()
  set(${variable} ${static} PARENT_SCOPE)
endfunction()

get_target_property(yaml_shared yaml-cpp::yaml-cpp LOCATION)
static_twin(yaml_static ${yaml_shared})
static_twin(utf8proc_static ${UTF8PROC_LIBRARY})

# Run, not only linked: with an rpath among the user's flags, such a program crashes as it starts.
function(check_static_pie)
  set(CMAKE_REQUIRED_LINK_OPTIONS -static-pie)
  check_source_runs(CXX "int main() {}" STATIC_PIE_RUNS)
endfunction()

if(yaml_static AND utf8proc_static AND NOT CMAKE_CROSSCOMPILING)
  check_static_pie()
endif()
if(NOT (yaml_static AND utf8proc_static AND STATIC_PIE_RUNS))
  message(STATUS "No .tar.gz will be made: it needs -static-pie, and static yaml-cpp and utf8proc")
  return()
endif()

add_library(static_fmt OBJECT ${CMAKE_CURRENT_LIST_DIR}/static_fmt.cpp)
target_link_libraries(static_fmt PRIVATE fmt::fmt-header-only)

# The layers are named as files, since as targets they would bring their shared libraries.
get_property(layers GLOBAL PROPERTY ANIMBUS_LAYERS)
list(TRANSFORM layers REPLACE ".+" "$<TARGET_FILE:\\0>" OUTPUT_VARIABLE layer_files)
add_executable(animbus_standalone $<TARGET_OBJECTS:animbus> $<TARGET_OBJECTS:static_fmt>)
add_dependencies(animbus_standalone animbus)
target_link_libraries(animbus_standalone PRIVATE -Wl,--start-group ${layer_files} -Wl,--end-group
  ${yaml_static} ${utf8proc_static} Threads::Threads)
target_link_options(animbus_standalone PRIVATE -static-pie -s)
if(ANIMBUS_WERROR)
  # glibc warns of most functions that would load a shared library after all, such as getpwnam.
  target_link_options(animbus_standalone PRIVATE LINKER:--fatal-warnings)
endif()
set_target_properties(animbus_standalone PROPERTIES
  LINKER_LANGUAGE CXX LINK_DEPENDS $<TARGET_FILE:animbus>
  OUTPUT_NAME animbus RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/standalone)
set(CPACK_ANIMBUS_ORDINARY ${PROJECT_BINARY_DIR}/animbus)
set(CPACK_ANIMBUS_STANDALONE ${PROJECT_BINARY_DIR}/standalone/animbus)

# A file of each library that is in the program.
set(CPACK_ANIMBUS_BUNDLED ${yaml_static} ${utf8proc_static} ${fmt_CONFIG} ${CLI11_CONFIG}
  ${nlohmann_json_CONFIG} ${Boost_INCLUDE_DIRS}/boost/version.hpp ${xbyak_CONFIG}
  ${PCG_INCLUDE_DIR}/pcg_random.hpp ${XXHASH_INCLUDE_DIR}/xxhash.h)
foreach(library libc.a libstdc++.a libgcc.a)
  execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${library}
    OUTPUT_VARIABLE file OUTPUT_STRIP_TRAILING_WHITESPACE)
  list(APPEND CPACK_ANIMBUS_BUNDLED ${file})
endforeach()
