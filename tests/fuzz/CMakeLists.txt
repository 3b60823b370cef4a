# libFuzzer programs for the scene reader and the expression parser:
#
#   cmake -B build/fuzz -DCMAKE_CXX_COMPILER=clang++ -DANIMBUS_FUZZ=ON -DANIMBUS_SANITIZE=ON
#   cmake --build build/fuzz --target fuzz_scene fuzz_expr
#   mkdir -p build/corpus
#   build/fuzz/tests/fuzz/fuzz_scene -dict=tests/fuzz/scene.dict -max_len=2000 build/corpus samples
#
# Add each finding to tests/read/scene/robustness_test.cpp.
option(ANIMBUS_FUZZ "Build the fuzzers; needs clang" OFF)
if(NOT ANIMBUS_FUZZ)
  return()
endif()

foreach(layer base model read)
  target_compile_options(animbus_${layer} PRIVATE -fsanitize=fuzzer-no-link)
  target_link_options(animbus_${layer} INTERFACE -fsanitize=fuzzer-no-link)
endforeach()

foreach(name scene expr)
  add_executable(fuzz_${name} ${name}.cpp)
  target_include_directories(fuzz_${name} PRIVATE ..)
  target_link_libraries(fuzz_${name} PRIVATE animbus_read)
  target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
endforeach()
