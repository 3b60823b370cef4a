file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
get_property(layers GLOBAL PROPERTY ANIMBUS_LAYERS)

add_executable(animbus ${sources})
target_include_directories(animbus PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(animbus PRIVATE ${layers} CLI11::CLI11)
set_target_properties(animbus PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
set_source_files_properties(registry.cpp PROPERTIES
  COMPILE_DEFINITIONS ANIMBUS_VERSION="${PROJECT_VERSION}")
# CLI11 is slow to compile, so it goes beside the rest, not with it.
set_source_files_properties(parse.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)

# `init` writes these: each name, and where its text comes from.
set(starter scene.yaml cli/starter/scene.yaml .animbus.yaml cli/starter/settings.yaml
  .animbus/scene.schema.json schemas/scene.schema.json
  .animbus/config.schema.json schemas/config.schema.json)
while(starter)
  list(POP_FRONT starter name source)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/${source})
  file(READ ${PROJECT_SOURCE_DIR}/${source} text)
  string(APPEND files "{\"${name}\", R\"file(${text})file\"},\n")
endwhile()
file(CONFIGURE OUTPUT starter.cpp @ONLY CONTENT [[#include "starter.h"
std::vector<animbus::cli::StarterFile> animbus::cli::starter_files() { return {@files@}; }
]])
target_sources(animbus PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/starter.cpp)

include(${PROJECT_SOURCE_DIR}/scripts/cmake/install.cmake)
