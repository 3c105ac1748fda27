find_package(GTest REQUIRED)
add_executable(unit-tests
  unit/BasisTest.cxx unit/BridgeTest.cxx unit/CasesTest.cxx unit/CommandSpecTest.cxx unit/FileVersionsTest.cxx
  unit/FindingsTest.cxx unit/HistoryTest.cxx
  unit/McpServerTest.cxx unit/MergeTest.cxx unit/ParaViewLinkTest.cxx unit/PlatformTest.cxx
  unit/RegistrationTest.cxx unit/SceneTest.cxx unit/TextTest.cxx unit/VerdictTest.cxx)
set_target_properties(unit-tests PROPERTIES UNITY_BUILD_BATCH_SIZE 0)
pvmcp_layer(unit-tests tests)
target_link_libraries(unit-tests PRIVATE pvmcp_bridge pvmcp_findings pvmcp_server GTest::gmock_main)
if(NOT CMAKE_CROSSCOMPILING) # These try no system call, and RapidCheck is not to be had for MinGW.
  find_package(rapidcheck REQUIRED)
  target_sources(unit-tests PRIVATE unit/PropertyTest.cxx)
  target_link_libraries(unit-tests PRIVATE rapidcheck)
endif()
target_compile_definitions(unit-tests PRIVATE PVMCP_FIXTURES="${CMAKE_CURRENT_SOURCE_DIR}/fixtures"
  PVMCP_DOCS="${PROJECT_SOURCE_DIR}/docs")
target_compile_options(unit-tests PRIVATE -O0) # The tests' own code is slow to optimise, and gains nothing.
add_executable(unit-helper unit/Helper.cxx)
target_link_libraries(unit-helper PRIVATE pvmcp_common)
add_test(NAME unit COMMAND unit-tests --gtest_brief=1)

# Without -fsanitize=fuzzer these only compile, which keeps them from rotting.
foreach(fuzzer Frame Mcp)
  if(CMAKE_CXX_FLAGS MATCHES "fuzzer-no-link")
    add_executable(${fuzzer}Fuzzer fuzz/${fuzzer}Fuzzer.cxx)
    target_link_options(${fuzzer}Fuzzer PRIVATE -fsanitize=fuzzer)
  else()
    add_library(${fuzzer}Fuzzer OBJECT fuzz/${fuzzer}Fuzzer.cxx)
  endif()
  target_link_libraries(${fuzzer}Fuzzer PRIVATE pvmcp_server)
endforeach()

if(PVMCP_BUILD_PLUGIN)
  find_package(${QT} REQUIRED COMPONENTS Network Test)
  add_library(driver MODULE driver/Driver.cxx)
  set_target_properties(driver PROPERTIES PREFIX "")
  target_link_libraries(driver PRIVATE ${QT}::Widgets ${QT}::Network ${QT}::Test)
endif()
