# The plugin imports both packages from memory.
file(GLOB_RECURSE modules CONFIGURE_DEPENDS RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" paraview_mcp_bridge/*.py paraview_post/*.py)

# This one is a link, which lets the type checker see it here. A checkout on Windows may lack links.
set(system posix)
if(WIN32)
  set(system windows)
endif()
list(TRANSFORM modules REPLACE ".*_bridge/system.py" "\\0=${PROJECT_SOURCE_DIR}/common/platform/${system}/system.py")

# A study, and any pvpython without the plugin, need paraview_post as files.
file(GLOB_RECURSE library RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" paraview_post/*.py)
foreach(file IN LISTS library ITEMS pyproject.toml)
  configure_file(${file} "${CMAKE_BINARY_DIR}/${PVMCP_LIBRARY_FOLDER}/python/${file}" COPYONLY)
endforeach()
install(DIRECTORY paraview_post DESTINATION ${PVMCP_LIBRARY_FOLDER}/python FILES_MATCHING PATTERN "*.py" PATTERN __pycache__ EXCLUDE)
install(FILES pyproject.toml DESTINATION ${PVMCP_LIBRARY_FOLDER}/python)

if(PVMCP_BUILD_PLUGIN)
  add_library(pvmcp_python STATIC)
  pvmcp_embed(pvmcp_python PythonResources.h pythonFiles importer.py ${modules})
endif()
