include(GNUInstallDirs)

# Both packages need dpkg: the archive, to find the notices of the libraries in it.
find_program(DPKG_PROGRAM dpkg)
if(NOT DPKG_PROGRAM)
  return()
endif()

set(CPACK_GENERATOR DEB)
if(NOT ANIMBUS_SANITIZE)
  include(${CMAKE_CURRENT_LIST_DIR}/standalone.cmake)
endif()
if(TARGET animbus_standalone)
  list(APPEND CPACK_GENERATOR TGZ)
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
set(CPACK_PRE_BUILD_SCRIPTS ${CMAKE_CURRENT_LIST_DIR}/debian_layout.cmake
  ${CMAKE_CURRENT_LIST_DIR}/archive_layout.cmake)
set(CPACK_ANIMBUS_BINDIR ${CMAKE_INSTALL_BINDIR})
set(CPACK_ANIMBUS_DOCDIR ${CMAKE_INSTALL_DOCDIR})

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS graphviz)
set(CPACK_DEBIAN_PACKAGE_SUGGESTS git)
include(CPack)
