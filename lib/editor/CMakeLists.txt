animbus_layer(USES project PRIVATE utf8proc::utf8proc)

# Hover and completion quote the schema and the manual.
set(schema_file ${PROJECT_SOURCE_DIR}/schemas/scene.schema.json)
set(page_file ${PROJECT_SOURCE_DIR}/docs/scene-format.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${schema_file} ${page_file})
file(READ ${schema_file} schema)
file(READ ${page_file} page)
file(CONFIGURE OUTPUT quoted.cpp @ONLY CONTENT [[#include "editor/quoted.h"
const char* animbus::editor::scene_schema() { return R"file(@schema@)file"; }
const char* animbus::editor::scene_format_page() { return R"file(@page@)file"; }
]])
target_sources(animbus_editor PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/quoted.cpp)
set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/quoted.cpp PROPERTIES
  COMPILE_OPTIONS -Wno-overlength-strings)
