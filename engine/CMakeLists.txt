add_library(pvmcp_engine STATIC
  MessageCapture.cxx ParaViewEngine.cxx Proxies.cxx RegistrationWatcher.cxx ResultCollector.cxx ScriptRunner.cxx
  ServerFiles.cxx StringLists.cxx
  findings/Coloring.cxx findings/Marks.cxx findings/Plots.cxx findings/RenderViews.cxx findings/SceneJudge.cxx
  findings/Texts.cxx
  inspect/Catalog.cxx inspect/Decorators.cxx inspect/Diagnosis.cxx inspect/Emptiness.cxx inspect/Inspection.cxx
  inspect/Measurer.cxx inspect/MisleadingFilters.cxx inspect/Phrases.cxx inspect/Presets.cxx
  python/Interrupter.cxx python/PythonAudit.cxx python/PythonBridge.cxx
  render/Frames.cxx render/Images.cxx render/Marking.cxx render/Placement.cxx render/Screenshots.cxx
  snapshot/CameraExtras.cxx snapshot/Definitions.cxx snapshot/ReaderFiles.cxx
  snapshot/Rebuilder.cxx snapshot/Recorder.cxx snapshot/Repeatability.cxx snapshot/SceneRestorer.cxx snapshot/SceneUpgrade.cxx
  snapshot/Tracker.cxx snapshot/ViewSizes.cxx)
set_target_properties(pvmcp_engine PROPERTIES UNITY_BUILD_BATCH_SIZE 13)
pvmcp_layer(pvmcp_engine engine)
target_link_libraries(pvmcp_engine
  PUBLIC pvmcp_findings pvmcp_session
  PRIVATE pvmcp_python ParaView::RemotingServerManager ParaView::RemotingViews VTK::ImagingCore VTK::IOImage
          VTK::InteractionWidgets VTK::PythonInterpreter Python3::Python pugixml::pugixml)
target_compile_options(pvmcp_engine PUBLIC "SHELL:$<IF:$<BOOL:${MSVC}>,/FI,-include> \"${CMAKE_CURRENT_SOURCE_DIR}/Compatibility.h\"")
target_include_directories(pvmcp_engine SYSTEM PUBLIC "${PYBIND11_INCLUDE_DIR}")

# pybind11 must not meet vtkPython.h, and our fmt must not meet VTK's.
set_source_files_properties(python/PythonAudit.cxx python/PythonBridge.cxx StringLists.cxx
  PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
