set(CPACK_GENERATOR TGZ)
find_program(DPKG_PROGRAM dpkg)
if(DPKG_PROGRAM)
  list(APPEND CPACK_GENERATOR DEB)
endif()

string(TOLOWER "animbus-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR}"
  CPACK_PACKAGE_FILE_NAME)
set(CPACK_PACKAGE_CONTACT "The animbus project" CACHE STRING "The maintainer of the packages")
set(CPACK_PACKAGE_VENDOR animbus)
set(CPACK_PACKAGE_DESCRIPTION
  "animbus finds faults in animation scene graphs and Unity animator controllers,
simulates them with seeded runs, and works out their odds exactly.")
set(CPACK_STRIP_FILES ON)
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS graphviz)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS git)
include(CPack)
