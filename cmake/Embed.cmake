# Puts text files into a target, so that the product needs no files beside its binaries. The generated <header> declares
# `pvmcp::resources::<function>()`, which gives their texts by their paths from the current folder. A file that is
# given as PATH=SOURCE has that path, and is read from the source.
function(pvmcp_embed target header function)
  set(entries "")
  foreach(entry IN LISTS ARGN)
    string(REGEX REPLACE "=.*" "" name "${entry}")
    string(REGEX REPLACE "^[^=]*=" "" file "${entry}")
    cmake_path(ABSOLUTE_PATH file)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    file(READ "${file}" text)
    string(APPEND entries "  {\"${name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()

  set(folder "${CMAKE_CURRENT_BINARY_DIR}/generated")
  set(type "std::map<std::string_view, std::string_view>")
  file(CONFIGURE OUTPUT "${folder}/${header}" CONTENT [[
#pragma once
#include <map>
#include <string_view>
namespace pvmcp::resources { const @type@& @function@(); }
]] @ONLY)
  # Through a copy, so that an unchanged file keeps its time and is not compiled again.
  set(source "${folder}/${function}.cxx")
  file(WRITE "${source}.new" "#include \"${header}\"\nconst ${type}& pvmcp::resources::${function}() {\n"
    "static const ${type} files{\n${entries}};\nreturn files;\n}\n")
  file(COPY_FILE "${source}.new" "${source}" ONLY_IF_DIFFERENT)
  set_source_files_properties("${source}" PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  target_sources(${target} PRIVATE "${source}")
  target_include_directories(${target} SYSTEM PUBLIC "${folder}")
endfunction()
