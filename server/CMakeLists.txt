find_package(CLI11 REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(valijson REQUIRED)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
pkg_check_modules(MODP_BASE64 REQUIRED IMPORTED_TARGET GLOBAL stringencoders)

add_library(idlens_server STATIC
  base64.cpp
  cli/csv.cpp
  cli/keys_command.cpp
  cli/parse_command.cpp
  cli/progress_bar.cpp
  cli/scan_command.cpp
  cli/serve_command.cpp
  cli/store_command.cpp
  cli/terminal.cpp
  http/byte_budget.cpp
  http/connections.cpp
  http/guarded_server.cpp
  http/listener.cpp
  http/loopback.cpp
  http/metered_stream.cpp
  http/request_body.cpp
  http/request_head.cpp
  http/route.cpp
  http/tls.cpp
  http/transport.cpp
  json.cpp
  json_parser.cpp
  log.cpp
  manual/manual.cpp
  mcp/call.cpp
  mcp/dispatcher.cpp
  mcp/http_transport.cpp
  mcp/line_reader.cpp
  mcp/mirrored_headers.cpp
  mcp/object_schema.cpp
  mcp/prompts.cpp
  mcp/request_state.cpp
  mcp/resources.cpp
  mcp/stdio_transport.cpp
  mcp/toolbox.cpp
  rest/rest.cpp
  scan/account.cpp
  scan/advice.cpp
  scan/authenticity.cpp
  scan/comparison.cpp
  scan/download.cpp
  scan/image_file.cpp
  scan/image_roots.cpp
  scan/likeness.cpp
  scan/merge_faces.cpp
  scan/name_likeness.cpp
  scan/photo_faults.cpp
  scan/printed_name.cpp
  scan/public_address.cpp
  scan/recognition.cpp
  scan/relation.cpp
  scan/result.cpp
  scan/result_schema.cpp
  scan/scan_image.cpp
  scan/scan_order.cpp
  scan/scan_service.cpp
  scan/sure_values.cpp
  scan/worker_pool.cpp
  tools/guidance.cpp
  tools/retake.cpp
  tools/scan_document.cpp
  tools/stored_scans.cpp
  tools/summary.cpp
  tools/tools.cpp
  web/site.cpp
)
include(embed_files.cmake)
idlens_embed_files(idlens_server manual_files ${PROJECT_SOURCE_DIR}/docs/*.md)
idlens_embed_files(idlens_server web_files ${CMAKE_CURRENT_SOURCE_DIR}/web/assets/*)
target_compile_definitions(idlens_server PUBLIC IDLENS_VERSION="${PROJECT_VERSION}")
target_link_libraries(idlens_server
  PUBLIC idlens_mrz idlens_ocr idlens_storage nlohmann_json::nlohmann_json PkgConfig::HTTPLIB
  PRIVATE CURL::libcurl fmt::fmt OpenSSL::SSL PkgConfig::MODP_BASE64 simdjson::simdjson
          spdlog::spdlog valijson)
# A scan's time goes to ocr/ and the libraries. Here -O3 would only double the time to build.
target_compile_options(idlens_server PRIVATE $<$<CONFIG:Release>:-O1>)

add_executable(idlens cli/main.cpp)
target_link_libraries(idlens PRIVATE idlens_server CLI11::CLI11)
target_compile_options(idlens PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(idlens PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
