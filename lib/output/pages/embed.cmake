# Joins web/page.html and the style sheets and scripts among FILES into one page, and writes that to
# OUTPUT as the function NAME_assets().
cmake_minimum_required(VERSION 3.22)

# The form in which a Content-Security-Policy names the one script or style that it allows.
function(policy_hash result text)
  set(alphabet "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/")
  string(SHA256 hex "${text}")
  set(base64 "")
  foreach(at RANGE 0 63 3)
    string(SUBSTRING "${hex}00" ${at} 3 digits)
    math(EXPR high "0x${digits} / 64")
    math(EXPR low "0x${digits} % 64")
    string(SUBSTRING ${alphabet} ${high} 1 first)
    string(SUBSTRING ${alphabet} ${low} 1 second)
    string(APPEND base64 ${first}${second})
  endforeach()
  string(SUBSTRING ${base64} 0 43 base64)
  set(${result} "sha256-${base64}=" PARENT_SCOPE)
endfunction()

set(style "\n")
set(script "\n")
foreach(file IN LISTS FILES)
  file(READ ${file} text)
  # A browser hashes the text with its line ends made plain.
  string(REPLACE "\r" "" text "${text}")
  if(file MATCHES "\\.css$")
    string(APPEND style "${text}")
  else()
    string(APPEND script "${text}")
  endif()
endforeach()
# The modules become one, so their top-level names must differ, and an import must fit on a line.
string(REGEX REPLACE "\nimport [^\n]*" "" script "${script}")
string(REPLACE "\nexport " "\n" script "${script}")
policy_hash(style_hash "${style}")
policy_hash(script_hash "${script}")

file(READ ${CMAKE_CURRENT_LIST_DIR}/web/page.html page)
foreach(part IN ITEMS style_hash script_hash style script)
  string(REPLACE "{{${part}}}" "${${part}}" page "${page}")
endforeach()

# As an array, since a string literal of this length is not portable.
string(HEX "${page}" bytes)
string(REGEX REPLACE "(................................)" "\\1\n" bytes "${bytes}")
string(REGEX REPLACE "([0-9a-f][0-9a-f])" "'\\\\x\\1'," bytes "${bytes}")
file(WRITE ${OUTPUT} "#include \"output/pages/assets.h\"

std::string_view animbus::${NAME}_assets() {
  static constexpr char kBytes[] = {
${bytes}};
  return {kBytes, sizeof kBytes};
}
")
