add_library(pvmcp_engine STATIC
  CameraExtras.cxx Catalog.cxx Definitions.cxx Diagnosis.cxx Inspection.cxx Interrupter.cxx MessageCapture.cxx ParaViewEngine.cxx
  Proxies.cxx PythonAudit.cxx PythonBridge.cxx ReaderFiles.cxx Rebuilder.cxx Recorder.cxx RegistrationWatcher.cxx
  Repeatability.cxx SceneRestorer.cxx Screenshots.cxx ServerFiles.cxx StateUpgrade.cxx Tracker.cxx ViewSizes.cxx)
target_link_libraries(pvmcp_engine
  PUBLIC pvmcp_bridge
  PRIVATE ParaView::RemotingServerManager ParaView::RemotingViews VTK::ImagingCore VTK::IOImage
          VTK::PythonInterpreter Python3::Python pugixml::pugixml)
target_compile_options(pvmcp_engine PUBLIC "SHELL:-include \"${CMAKE_CURRENT_SOURCE_DIR}/Compatibility.h\"")
target_include_directories(pvmcp_engine SYSTEM PUBLIC "${PYBIND11_INCLUDE_DIR}")

set(modules __init__ compat hints host measure namespace outputs reference runner scripts services stopping streams waiting
  watchers wrappers)
list(JOIN modules "," module_list)
set_source_files_properties(PythonBridge.cxx PROPERTIES COMPILE_DEFINITIONS PVMCP_PYTHON_MODULES="${module_list}")
# pybind11 must not meet vtkPython.h.
set_source_files_properties(PythonAudit.cxx PythonBridge.cxx PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
list(TRANSFORM modules REPLACE ".+" "python/paraview_mcp_bridge/\\0.py")
pvmcp_embed(pvmcp_engine EngineResources.h pythonFile python/importer.py ${modules})
