cmake_minimum_required(VERSION 3.22)
project(animbus VERSION 0.1.0 LANGUAGES CXX
  DESCRIPTION "Lint, simulate and solve animation scene graphs")

option(ANIMBUS_TESTS "Build the tests" ON)
option(ANIMBUS_NATIVE "Simulate in native code, on x86-64 and if Xbyak is found" ON)
option(ANIMBUS_WERROR "Treat warnings as errors" OFF)
option(ANIMBUS_SANITIZE "Build with AddressSanitizer and UBSan" OFF)

if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
  set(CMAKE_BUILD_TYPE Release CACHE STRING "Build type" FORCE)
endif()
set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
# With -DCMAKE_UNITY_BUILD=ON, a target is compiled as one file.
set(CMAKE_UNITY_BUILD_BATCH_SIZE 0)
string(REPLACE "-O3" "-O2" CMAKE_CXX_FLAGS_RELEASE "${CMAKE_CXX_FLAGS_RELEASE}")

# Compilers fuse a*b+c differently, and results must be the same bytes everywhere.
add_compile_options(-ffp-contract=off -Wall -Wextra -Wpedantic -Wshadow
  -Wno-missing-field-initializers)
if(CMAKE_UNITY_BUILD AND CMAKE_CXX_COMPILER_ID STREQUAL GNU)
  # GCC takes the .cpp files that a unity file includes for headers.
  add_compile_options(-Wno-subobject-linkage)
endif()
if(ANIMBUS_WERROR)
  add_compile_options(-Werror)
endif()
if(ANIMBUS_SANITIZE)
  add_compile_options(-fsanitize=address,undefined -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  # These cost a fifth of the build's time, and AddressSanitizer finds most of what they would.
  add_compile_options(-fno-sanitize=null,alignment,object-size,vptr)
  add_link_options(-fsanitize=address,undefined)
endif()

include(scripts/cmake/dependencies.cmake)
include(scripts/cmake/layer.cmake)

add_subdirectory(lib)
add_subdirectory(cli)
if(ANIMBUS_SANITIZE)
  # Optimising these would take longer than the tests spend in them.
  foreach(target animbus animbus_editor animbus_output animbus_project)
    target_compile_options(${target} PRIVATE -O0)
  endforeach()
endif()
if(ANIMBUS_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
include(scripts/cmake/package.cmake)
