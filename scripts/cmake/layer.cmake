# animbus_layer([USES layer...] [APART folder...] [PUBLIC library...] [PRIVATE library...])
#
# Makes the current folder of lib/ the target animbus_<folder>. Its files may include only the
# layers that it USES, and those that they use; the build checks that.
#
# A unity build compiles a layer as one file, and each folder that is APART as another. Each of
# those makes the first build slower, and an edit quicker to rebuild. The sanitizers' build, which
# is made once and whole, keeps nothing apart.
function(animbus_layer)
  cmake_parse_arguments(LAYER "" "" "USES;APART;PUBLIC;PRIVATE" ${ARGN})
  get_filename_component(name ${CMAKE_CURRENT_SOURCE_DIR} NAME)
  set(target animbus_${name})
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp *.h)
  list(TRANSFORM LAYER_USES PREPEND animbus_ OUTPUT_VARIABLE used_targets)

  add_library(${target} STATIC ${sources})
  set_target_properties(${target} PROPERTIES LINKER_LANGUAGE CXX)
  target_include_directories(${target} PUBLIC ${PROJECT_SOURCE_DIR}/lib)
  target_link_libraries(${target} PUBLIC ${used_targets} ${LAYER_PUBLIC} PRIVATE ${LAYER_PRIVATE})
  set_property(GLOBAL APPEND PROPERTY ANIMBUS_LAYERS ${target})

  set_target_properties(${target} PROPERTIES UNITY_BUILD_MODE GROUP)
  foreach(source IN LISTS sources)
    file(RELATIVE_PATH group ${CMAKE_CURRENT_SOURCE_DIR} ${source})
    string(REGEX REPLACE "/.*" "" group ${group})
    if(ANIMBUS_SANITIZE OR NOT group IN_LIST LAYER_APART)
      set(group ${name})
    endif()
    set_source_files_properties(${source} PROPERTIES UNITY_GROUP ${group})
  endforeach()

  set(stamp ${CMAKE_CURRENT_BINARY_DIR}/includes.checked)
  add_custom_command(OUTPUT ${stamp}
    COMMAND ${CMAKE_COMMAND} -DLAYER=${name} -DLIB=${PROJECT_SOURCE_DIR}/lib -DSTAMP=${stamp}
      -P ${PROJECT_SOURCE_DIR}/scripts/cmake/check_includes.cmake
    DEPENDS ${sources} CMakeLists.txt
    COMMENT "Checking what lib/${name} includes" VERBATIM)
  # As a step of the layer itself, it would wait for all the layers below to be built.
  add_custom_target(${target}_includes ALL DEPENDS ${stamp})
endfunction()
