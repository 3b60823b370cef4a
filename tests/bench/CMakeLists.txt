file(GLOB twins CONFIGURE_DEPENDS speed/*.cpp)
add_executable(bench_by_hand ${twins})
target_link_libraries(bench_by_hand PRIVATE animbus_run)
add_executable(bench_gears gears.cpp)
target_link_libraries(bench_gears PRIVATE animbus_project)
set_target_properties(bench_by_hand bench_gears PROPERTIES
  RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
