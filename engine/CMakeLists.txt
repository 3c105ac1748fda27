add_library(pvmcp_engine STATIC
  Catalog.cxx Diagnosis.cxx Inspection.cxx Interrupter.cxx MessageCapture.cxx ParaViewEngine.cxx Proxies.cxx
  PythonBridge.cxx Rebuilder.cxx Recorder.cxx Screenshots.cxx ServerFiles.cxx Tracker.cxx)
target_link_libraries(pvmcp_engine
  PUBLIC pvmcp_bridge
  PRIVATE ParaView::RemotingServerManager ParaView::RemotingViews VTK::ImagingCore VTK::IOImage
          VTK::PythonInterpreter VTK::vtksys Python3::Python)
target_compile_options(pvmcp_engine PUBLIC "SHELL:-include \"${CMAKE_CURRENT_SOURCE_DIR}/Compatibility.h\"")
target_include_directories(pvmcp_engine SYSTEM PUBLIC "${PYBIND11_INCLUDE_DIR}")

set(modules __init__ compat hints host measure namespace reference runner scripts services streams watchers)
list(JOIN modules "," module_list)
set_source_files_properties(PythonBridge.cxx PROPERTIES
  COMPILE_DEFINITIONS PVMCP_PYTHON_MODULES="${module_list}"
  SKIP_UNITY_BUILD_INCLUSION ON) # pybind11 must not meet vtkPython.h.
list(TRANSFORM modules REPLACE ".+" "python/paraview_mcp_bridge/\\0.py")
pvmcp_embed(pvmcp_engine EngineResources.h pythonFile python/importer.py ${modules})
