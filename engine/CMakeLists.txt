add_library(pvmcp_engine STATIC
  MessageCapture.cxx ParaViewEngine.cxx Proxies.cxx RegistrationWatcher.cxx ServerFiles.cxx
  findings/Annotations.cxx findings/Charts.cxx findings/ColorRanges.cxx findings/Occlusion.cxx findings/Pixels.cxx
  findings/Proportions.cxx findings/SceneJudge.cxx findings/Stage.cxx findings/Visibility.cxx findings/Volumes.cxx
  inspect/Catalog.cxx inspect/Decorators.cxx inspect/Diagnosis.cxx inspect/Emptiness.cxx inspect/Inspection.cxx
  inspect/Measurer.cxx inspect/Phrases.cxx inspect/Presets.cxx inspect/Readers.cxx
  python/Interrupter.cxx python/PythonAudit.cxx python/PythonBridge.cxx
  render/Frames.cxx render/Images.cxx render/Picking.cxx render/Placement.cxx render/Screenshots.cxx
  snapshot/CameraExtras.cxx snapshot/Definitions.cxx snapshot/ProxyEditor.cxx snapshot/ReaderFiles.cxx
  snapshot/Rebuilder.cxx snapshot/Recorder.cxx snapshot/Repeatability.cxx snapshot/SceneRestorer.cxx snapshot/SceneUpgrade.cxx
  snapshot/Tracker.cxx snapshot/ViewSizes.cxx)
set_target_properties(pvmcp_engine PROPERTIES UNITY_BUILD_BATCH_SIZE 14)
target_link_libraries(pvmcp_engine
  PUBLIC pvmcp_session
  PRIVATE ParaView::RemotingServerManager ParaView::RemotingViews VTK::ImagingCore VTK::IOImage
          VTK::InteractionWidgets VTK::PythonInterpreter Python3::Python pugixml::pugixml)
target_compile_options(pvmcp_engine PUBLIC "SHELL:$<IF:$<BOOL:${MSVC}>,/FI,-include> \"${CMAKE_CURRENT_SOURCE_DIR}/Compatibility.h\"")
target_include_directories(pvmcp_engine SYSTEM PUBLIC "${PYBIND11_INCLUDE_DIR}")

# system.py and defaults.py are links to common/platform and scene, which lets the type checker see them here.
set(modules __init__ analysis assignments compat defaults figures hints host integrals measure namespace outputs pieces
  reference runner scripts services stopping streams system waiting watchers where_data_is wrappers)
list(JOIN modules "," module_list)
set_source_files_properties(python/PythonBridge.cxx PROPERTIES COMPILE_DEFINITIONS PVMCP_PYTHON_MODULES="${module_list}")
# pybind11 must not meet vtkPython.h.
set_source_files_properties(python/PythonAudit.cxx python/PythonBridge.cxx PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
list(TRANSFORM modules REPLACE ".+" "python/paraview_mcp_bridge/\\0.py")
list(TRANSFORM modules REPLACE ".*/defaults.py" "${PROJECT_SOURCE_DIR}/scene/defaults.py") # Windows may lack links.
if(WIN32)
  list(TRANSFORM modules REPLACE ".*/system.py" "${PROJECT_SOURCE_DIR}/common/platform/windows/system.py")
endif()
pvmcp_embed(pvmcp_engine EngineResources.h pythonFile python/importer.py ${modules})
