add_library(pvmcp_findings STATIC
  Annotations.cxx Charts.cxx ColorRanges.cxx Facts.cxx Occlusion.cxx Pixels.cxx Proportions.cxx Visibility.cxx
  Volumes.cxx Words.cxx)
set_target_properties(pvmcp_findings PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
pvmcp_layer(pvmcp_findings findings)
target_link_libraries(pvmcp_findings PUBLIC pvmcp_history)
