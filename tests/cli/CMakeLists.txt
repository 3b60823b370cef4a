if(ANIMBUS_SANITIZE)
  # A sanitizer's own status is 1, which a test could take for a finding.
  set(sanitized ANIMBUS_SANITIZED=1 ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1)
endif()

function(animbus_program_test name)
  add_test(NAME ${name} COMMAND Python3::Interpreter -B ${ARGN}
    WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR})
  set_tests_properties(${name} PROPERTIES LABELS cli
    ENVIRONMENT "ANIMBUS=$<TARGET_FILE:animbus>;${sanitized}")
endfunction()

# Through unittest, so that a file runs its tests even without a call of `unittest.main`.
file(GLOB scripts CONFIGURE_DEPENDS test_*.py)
foreach(script IN LISTS scripts)
  get_filename_component(module ${script} NAME_WE)
  if(module MATCHES "^test_pages_")
    list(APPEND browser_modules ${module})
  else()
    animbus_program_test(cli/${module} -m unittest ${module})
  endif()
endforeach()

# Together, so that each browser starts once. The sanitizers have nothing to find in JavaScript.
if(NOT ANIMBUS_SANITIZE)
  foreach(browser IN ITEMS chromium firefox)
    animbus_program_test(cli/pages_in_${browser} -m unittest ${browser_modules})
    set_property(TEST cli/pages_in_${browser} APPEND PROPERTY ENVIRONMENT ANIMBUS_BROWSER=${browser})
  endforeach()
endif()

file(GLOB documents CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  *.md ${PROJECT_SOURCE_DIR}/README*.md ${PROJECT_SOURCE_DIR}/docs/*.md)
foreach(document IN LISTS documents)
  animbus_program_test(${document} transcript.py ${PROJECT_SOURCE_DIR}/${document})
endforeach()
