add_library(pvmcp_cases STATIC
  CasePaths.cxx Inputs.cxx OwnFiles.cxx Refresh.cxx Slurm.cxx Study.cxx StudyOutput.cxx StudyRun.cxx
  Task.cxx Verdict.cxx Workers.cxx)
set_target_properties(pvmcp_cases PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
pvmcp_layer(pvmcp_cases cases)
target_link_libraries(pvmcp_cases PUBLIC pvmcp_history)
target_compile_definitions(pvmcp_cases PRIVATE PVMCP_LIBRARY_FOLDER="${PVMCP_LIBRARY_FOLDER}")
