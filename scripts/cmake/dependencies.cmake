find_package(Threads REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Boost 1.74 REQUIRED CONFIG)

find_package(fmt REQUIRED)
if(fmt_VERSION VERSION_GREATER_EQUAL 12) # From 12.2, <fmt/core.h> has `format` only on request.
  target_compile_definitions(fmt::fmt INTERFACE FMT_DEPRECATED_HEAVY_CORE)
endif()

find_package(yaml-cpp REQUIRED)
if(NOT TARGET yaml-cpp::yaml-cpp) # The name since 0.8.
  add_library(yaml-cpp::yaml-cpp ALIAS yaml-cpp)
endif()

# Neither of these ships a CMake package in Debian.
find_path(PCG_INCLUDE_DIR pcg_random.hpp REQUIRED)
add_library(pcg::pcg INTERFACE IMPORTED)
target_include_directories(pcg::pcg INTERFACE ${PCG_INCLUDE_DIR})

find_path(UTF8PROC_INCLUDE_DIR utf8proc.h REQUIRED)
find_library(UTF8PROC_LIBRARY utf8proc REQUIRED)
add_library(utf8proc::utf8proc INTERFACE IMPORTED)
target_include_directories(utf8proc::utf8proc INTERFACE ${UTF8PROC_INCLUDE_DIR})
target_link_libraries(utf8proc::utf8proc INTERFACE ${UTF8PROC_LIBRARY})

# Only its header is used, so the program does not need the library.
find_path(XXHASH_INCLUDE_DIR xxhash.h REQUIRED)
add_library(xxhash::xxhash INTERFACE IMPORTED)
target_include_directories(xxhash::xxhash INTERFACE ${XXHASH_INCLUDE_DIR})

if(ANIMBUS_NATIVE AND UNIX AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|amd64"
    AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  find_package(xbyak)
endif()
