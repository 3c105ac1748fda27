add_library(pvmcp_common STATIC Files.cxx Hash.cxx Json.cxx Text.cxx
  platform/posix/Conventions.cxx platform/posix/Display.cxx platform/posix/Files.cxx platform/posix/System.cxx)
target_include_directories(pvmcp_common PUBLIC "${PROJECT_SOURCE_DIR}")
target_include_directories(pvmcp_common SYSTEM PRIVATE "${UTFCPP_INCLUDE_DIR}")
target_link_libraries(pvmcp_common
  PUBLIC fmt::fmt nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE Iconv::Iconv PkgConfig::Hashing ${CMAKE_DL_LIBS})
target_compile_definitions(pvmcp_common PUBLIC PVMCP_VERSION="${PROJECT_VERSION}")
target_compile_options(pvmcp_common PUBLIC -Wall -Wextra -Wpedantic -Wno-missing-field-initializers
  $<$<BOOL:${PVMCP_WARNINGS_AS_ERRORS}>:-Werror>)
