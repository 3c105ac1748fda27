# `cpack` makes a .deb and a tarball. A plugin fits one version of ParaView, so both carry it in their name.
set(paraview_series "${ParaView_VERSION_MAJOR}.${ParaView_VERSION_MINOR}")
math(EXPR next_minor "${ParaView_VERSION_MINOR} + 1")

install(FILES README.md LICENSE DESTINATION share/doc/paraview-mcp)
install(DIRECTORY docs DESTINATION share/doc/paraview-mcp)

# These libraries are headers alone, and so a part of our binaries. The packages for Kitware's downloads bundle the rest too.
set(PVMCP_NOTICES /usr/share/doc CACHE PATH "Has a folder for each library, with its licence in the file `copyright`")
foreach(library asio cli11 nlohmann pybind11 tomlplusplus utfcpp cmark-gfm fmt pugixml xxhash zstd)
  file(GLOB notices "${PVMCP_NOTICES}/*${library}*/copyright")
  list(POP_FRONT notices notice)
  if(notice)
    file(REAL_PATH "${notice}" notice)
    install(FILES "${notice}" DESTINATION share/doc/paraview-mcp/licenses RENAME ${library}.txt)
  endif()
endforeach()

set(CPACK_GENERATOR DEB TGZ)
set(CPACK_PACKAGE_NAME paraview-mcp)
set(CPACK_PACKAGE_CONTACT "The ParaView MCP authors")
set(CPACK_PACKAGE_FILE_NAME "paraview-mcp-${PROJECT_VERSION}-paraview${paraview_series}-${CMAKE_SYSTEM_PROCESSOR}")
if(WIN32 OR APPLE)
  string(APPEND CPACK_PACKAGE_FILE_NAME "-${CMAKE_SYSTEM_NAME}")
endif()
set(CPACK_STRIP_FILES ON)
set(CPACK_DEBIAN_PACKAGE_SECTION science)
set(cmark_packages "libcmark-gfm${Markdown_VERSION}, libcmark-gfm-extensions${Markdown_VERSION}")
set(CPACK_DEBIAN_PACKAGE_DEPENDS
  "paraview (>= ${paraview_series}), paraview (<< ${ParaView_VERSION_MAJOR}.${next_minor}), python3-paraview, \
${cmark_packages}, libsqlite3-0, libzstd1, libxxhash0, libpugixml1v5, libfmt${fmt_VERSION_MAJOR}, libstdc++6, libc6")
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "ffmpeg, xvfb, xauth, libgl1-mesa-dri, fonts-dejavu-core")
include(CPack)
