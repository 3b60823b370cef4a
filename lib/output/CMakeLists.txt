animbus_layer(USES lint run APART results PRIVATE utf8proc::utf8proc)

# Apart from the layer, whose files would otherwise wait for all the layers below to be built.
add_library(page_assets OBJECT)
target_include_directories(page_assets PRIVATE ${PROJECT_SOURCE_DIR}/lib)
target_link_libraries(animbus_output PRIVATE page_assets)

# embed_page(NAME FILE...): defines NAME_assets() of pages/assets.h from these files of
# pages/web/. A script stands after those that it imports.
function(embed_page name)
  list(TRANSFORM ARGN PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/pages/web/ OUTPUT_VARIABLE files)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/${name}_assets.cpp)
  add_custom_command(OUTPUT ${output}
    COMMAND ${CMAKE_COMMAND} -DNAME=${name} "-DFILES=${files}" -DOUTPUT=${output}
      -P ${CMAKE_CURRENT_SOURCE_DIR}/pages/embed.cmake
    DEPENDS ${files} pages/web/page.html pages/embed.cmake
    COMMENT "Embedding the ${name} page" VERBATIM)
  target_sources(page_assets PRIVATE ${output})
endfunction()

set(graph_scripts dom.js axes.js search.js viewer.js finder.js picking.js graph.js)
embed_page(report page.css graph.css report.css
  ${graph_scripts} table.js histogram.js figures.js sweep.js travel.js result.js concern.js
  verdict.js overview.js report.js)
embed_page(replay page.css graph.css replay.css
  ${graph_scripts} moments.js bus.js machines.js boxes.js scrubbing.js plots.js log.js keys.js
  replay.js)

# `explain` prints the manual's own page of rules.
set(rules_page ${PROJECT_SOURCE_DIR}/docs/rules.md)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${rules_page})
file(READ ${rules_page} page)
file(CONFIGURE OUTPUT rules_page.cpp @ONLY CONTENT [[#include "output/findings/rule_text.h"
std::string_view animbus::rules_page() { return R"page(@page@)page"; }
]])
target_sources(animbus_output PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/rules_page.cpp)
