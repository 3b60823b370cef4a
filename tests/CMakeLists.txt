find_package(GTest REQUIRED)
# The system's Python comes first, since it has the system's packages.
find_program(Python3_EXECUTABLE python3 HINTS /usr/bin)
find_package(Python3 REQUIRED COMPONENTS Interpreter)
get_property(layers GLOBAL PROPERTY ANIMBUS_LAYERS)

# Optimising test bodies costs more time than it saves.
file(GLOB support_sources CONFIGURE_DEPENDS support/*.cpp)
add_library(test_support STATIC ${support_sources})
target_include_directories(test_support PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_support PUBLIC ${layers} GTest::gmock_main)
target_compile_options(test_support PUBLIC -O0)

function(animbus_test_program name)
  add_executable(${name} ${ARGN})
  target_link_libraries(${name} PRIVATE test_support)
endfunction()

# The folders that mirror those of lib/.
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]+$" "")
list(REMOVE_DUPLICATES folders)

if(ANIMBUS_SANITIZE)
  # One program, run in shards: the compiler and clang-tidy spend most of a file's time on headers.
  list(TRANSFORM folders APPEND /*.cpp)
  file(GLOB sources CONFIGURE_DEPENDS ${folders})
  animbus_test_program(test_all ${sources})
  foreach(shard RANGE 7)
    add_test(NAME library/${shard} COMMAND test_all --gtest_brief=1)
    set_tests_properties(library/${shard} PROPERTIES COST 100
      ENVIRONMENT "GTEST_TOTAL_SHARDS=8;GTEST_SHARD_INDEX=${shard}")
  endforeach()
else()
  target_precompile_headers(test_support PRIVATE <gmock/gmock.h> <fmt/core.h>)
  foreach(folder IN LISTS folders)
    string(REPLACE / _ name test_${folder})
    file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
    animbus_test_program(${name} ${sources})
    target_precompile_headers(${name} REUSE_FROM test_support)
    add_test(NAME ${folder} COMMAND ${name} --gtest_brief=1)
  endforeach()
endif()

file(GLOB suites CONFIGURE_DEPENDS cli/CMakeLists.txt bench/CMakeLists.txt fuzz/CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
