find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(Threads REQUIRED)

add_library(idlens_server STATIC
  cli/parse_command.cpp
  cli/scan_command.cpp
  cli/terminal.cpp
  json.cpp
  scan/advice.cpp
  scan/image_file.cpp
  scan/result.cpp
  scan/scan_image.cpp
  scan/worker_pool.cpp
)
target_compile_definitions(idlens_server PUBLIC IDLENS_VERSION="${PROJECT_VERSION}")
target_link_libraries(idlens_server
  PUBLIC idlens_mrz idlens_ocr nlohmann_json::nlohmann_json Threads::Threads
  PRIVATE fmt::fmt)
# A scan's time goes to ocr/ and the libraries. Here -O3 would only double the time to build.
target_compile_options(idlens_server PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(idlens cli/main.cpp)
target_link_libraries(idlens PRIVATE idlens_server CLI11::CLI11)
target_compile_options(idlens PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(idlens PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
