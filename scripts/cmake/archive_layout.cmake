# CPack runs this on the staged files. An archive holds the standalone program, and the notices of
# the libraries in it, as the system's packages give them.
if(CPACK_GENERATOR STREQUAL DEB)
  return()
elseif(NOT CPACK_ANIMBUS_STANDALONE)
  message(FATAL_ERROR "This build has no standalone program to put in an archive")
elseif(NOT EXISTS ${CPACK_ANIMBUS_STANDALONE}
    OR NOT ${CPACK_ANIMBUS_STANDALONE} IS_NEWER_THAN ${CPACK_ANIMBUS_ORDINARY})
  # scripts/run builds only the ordinary program, and CPack with Ninja builds nothing.
  message(FATAL_ERROR "The standalone program is out of date: build the target `package`")
endif()

set(prefix ${CPACK_TEMPORARY_DIRECTORY}${CPACK_PACKAGING_INSTALL_PREFIX})
file(COPY_FILE ${CPACK_ANIMBUS_STANDALONE} ${prefix}/${CPACK_ANIMBUS_BINDIR}/animbus)

set(files "")
foreach(file IN LISTS CPACK_ANIMBUS_BUNDLED)
  file(REAL_PATH ${file} file)
  list(APPEND files ${file})
endforeach()
execute_process(COMMAND dpkg-query --search ${files} OUTPUT_VARIABLE owners RESULT_VARIABLE failed)
if(failed)
  message(FATAL_ERROR "Only a library from a system package has a notice to put in the archive")
endif()
# Each line is PACKAGE[:ARCHITECTURE]: FILE.
string(REGEX REPLACE ":[^\n]*\n" ";" packages "${owners}")

set(notices ${prefix}/${CPACK_ANIMBUS_DOCDIR}/licences)
file(MAKE_DIRECTORY ${notices}/common-licenses)
foreach(package ${packages})
  file(COPY_FILE /usr/share/doc/${package}/copyright ${notices}/${package})
  # Debian keeps the longer licences apart, and its notices refer to them.
  file(READ ${notices}/${package} notice)
  string(REGEX MATCHALL "common-licenses/[-A-Za-z0-9.]*[A-Za-z0-9]" references "${notice}")
  foreach(reference IN LISTS references)
    if(EXISTS /usr/share/${reference})
      file(COPY_FILE /usr/share/${reference} ${notices}/${reference})
    endif()
  endforeach()
endforeach()
