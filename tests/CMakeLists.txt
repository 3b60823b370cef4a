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

# A program for each folder that mirrors one of lib/.
file(GLOB_RECURSE folders CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *_test.cpp)
list(TRANSFORM folders REPLACE "/[^/]+$" "")
list(REMOVE_DUPLICATES folders)
foreach(folder IN LISTS folders)
  string(REPLACE / _ name test_${folder})
  file(GLOB sources CONFIGURE_DEPENDS ${folder}/*.cpp)
  add_executable(${name} ${sources})
  target_link_libraries(${name} PRIVATE test_support)
  add_test(NAME ${folder} COMMAND ${name} --gtest_brief=1)
endforeach()

file(GLOB suites CONFIGURE_DEPENDS cli/CMakeLists.txt bench/CMakeLists.txt fuzz/CMakeLists.txt)
foreach(suite IN LISTS suites)
  get_filename_component(folder ${suite} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
