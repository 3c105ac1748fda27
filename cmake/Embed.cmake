# Puts text files into a target, so that the product needs no files beside its binaries.
# The generated <header> declares `std::string_view pvmcp::resources::<function>(std::string_view name)`.
function(pvmcp_embed target header function)
  set(content "#pragma once\n#include <stdexcept>\n#include <string_view>\nnamespace pvmcp::resources {\n")
  string(APPEND content "inline std::string_view ${function}(std::string_view name) {\n")
  foreach(file IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    cmake_path(GET file FILENAME name)
    file(READ "${file}" text)
    string(APPEND content "  if (name == \"${name}\")\n    return R\"embedded(${text})embedded\";\n")
  endforeach()
  string(APPEND content "  throw std::logic_error(\"no such embedded file\");\n}\n}\n")

  # Through a copy, so that an unchanged header keeps its time and nothing is rebuilt.
  set(folder "${CMAKE_CURRENT_BINARY_DIR}/generated")
  file(WRITE "${folder}/${header}.new" "${content}")
  file(COPY_FILE "${folder}/${header}.new" "${folder}/${header}" ONLY_IF_DIFFERENT)
  target_include_directories(${target} SYSTEM PRIVATE "${folder}")
endfunction()
