# Finds ParaView and the Python and Qt that it was built with.
enable_language(C) # The SDK's MPI and HDF5 look-ups need it.

# Debian 13's SDK names Python modules `X.so` that are installed as `X.cpython-….so`, and its exported
# targets stop the configuration over them. We link none of those, so read a copy without that check.
if(NOT ParaView_DIR AND DEFINED ENV{ParaView_DIR})
  set(ParaView_DIR "$ENV{ParaView_DIR}" CACHE PATH "The folder of paraview-config.cmake")
endif()
set(system_sdk "/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake/paraview-5.13")
file(GLOB own_sdks "/usr/local/lib*/cmake/paraview*")
if(EXISTS "${system_sdk}" AND (ParaView_DIR STREQUAL system_sdk OR (NOT ParaView_DIR AND NOT own_sdks)))
  set(prefix "${CMAKE_BINARY_DIR}/sdk")
  set(copy "${prefix}/lib/${CMAKE_LIBRARY_ARCHITECTURE}/cmake")
  file(COPY "${system_sdk}" DESTINATION "${copy}")
  file(GLOB_RECURSE exports "${copy}/*.cmake")
  foreach(export IN LISTS exports)
    file(READ "${export}" text)
    cmake_path(GET export PARENT_PATH folder)
    string(REPLACE "${prefix}" "/usr" folder "${folder}")
    string(REPLACE [[get_filename_component(_IMPORT_PREFIX "${CMAKE_CURRENT_LIST_FILE}" PATH)]]
                   "set(_IMPORT_PREFIX \"${folder}\")" text "${text}")
    string(REPLACE [[set(_vtk_module_import_prefix "${CMAKE_CURRENT_LIST_DIR}")]]
                   "set(_vtk_module_import_prefix \"${folder}\")" text "${text}")
    string(REGEX REPLACE "list\\(APPEND _cmake_import_check_files_for_[^\n]*/python3[^\n]*\n" "" text "${text}")
    file(WRITE "${export}" "${text}")
  endforeach()
  set(ParaView_DIR "${copy}/paraview-5.13" CACHE PATH "The folder of paraview-config.cmake" FORCE)
endif()

# Another python3 may come first on PATH; Debian's ParaView links the system's.
if(NOT Python3_EXECUTABLE AND NOT own_sdks AND (NOT ParaView_DIR OR ParaView_DIR MATCHES "^/usr/lib/|/sdk/lib/"))
  set(Python3_EXECUTABLE /usr/bin/python3 CACHE FILEPATH "The Python that ParaView links")
endif()

find_package(ParaView REQUIRED)
if(NOT TARGET ParaView::pqComponents OR NOT TARGET VTK::PythonInterpreter)
  message(FATAL_ERROR "The ParaView in ${ParaView_DIR} was built without Qt or without Python; both are needed")
endif()
find_package(Python3 REQUIRED COMPONENTS Interpreter Development)
find_path(PYBIND11_INCLUDE_DIR pybind11/pybind11.h REQUIRED)

if(NOT PARAVIEW_QT_MAJOR_VERSION) # 5.11 does not say.
  set(PARAVIEW_QT_MAJOR_VERSION 5)
endif()
set(QT Qt${PARAVIEW_QT_MAJOR_VERSION})
find_package(${QT} REQUIRED COMPONENTS Widgets)
