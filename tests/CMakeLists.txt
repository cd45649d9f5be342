find_package(GTest REQUIRED)

# One GoogleTest program, registered with CTest as one test so that its start-up is paid once.
function(idlens_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  add_executable(${name} ${ARG_SOURCES})
  target_link_libraries(${name} PRIVATE ${ARG_LIBRARIES} GTest::gmock_main)
  target_compile_definitions(${name} PRIVATE IDLENS_FIXTURES="${PROJECT_SOURCE_DIR}/fixtures")
  # Test code gains nothing from the optimiser, and builds in half the time without it.
  target_compile_options(${name} PRIVATE -O0)
  add_test(NAME ${name} COMMAND ${name} --gtest_brief=1)
endfunction()

add_subdirectory(mrz)
add_subdirectory(ocr)
add_subdirectory(storage)
add_subdirectory(server)
add_subdirectory(fuzz)
