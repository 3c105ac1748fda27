add_library(pvmcp_scene STATIC
  Change.cxx Consequences.cxx Describer.cxx Deviations.cxx Derived.cxx FileStamp.cxx
  KeyTranslation.cxx MapMerge.cxx Merge.cxx
  Patch.cxx PatchAsPython.cxx PythonText.cxx Record.cxx RecordJson.cxx Scene.cxx SceneCode.cxx SceneNames.cxx
  Snapshot.cxx StateFile.cxx Verification.cxx Vocabulary.cxx)
set_target_properties(pvmcp_scene PROPERTIES UNITY_BUILD_BATCH_SIZE 12)
pvmcp_layer(pvmcp_scene scene)
target_link_libraries(pvmcp_scene PUBLIC pvmcp_common PRIVATE pugixml::pugixml)
set(study "${PROJECT_SOURCE_DIR}/python/paraview_post/study")
pvmcp_embed(pvmcp_scene SceneResources.h sceneFiles "defaults.py=${study}/defaults.py" "replay.py=${study}/replay.py")
