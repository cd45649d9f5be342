find_package(CLI11 REQUIRED)
find_package(CURL 7.85 REQUIRED)
find_package(fmt REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(OpenSSL 3 REQUIRED)
find_package(simdjson REQUIRED)
find_package(spdlog REQUIRED)
find_package(valijson REQUIRED)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET GLOBAL libhwy)
pkg_check_modules(HTTPLIB REQUIRED IMPORTED_TARGET GLOBAL cpp-httplib)
pkg_check_modules(JOSE REQUIRED IMPORTED_TARGET GLOBAL jose)
pkg_check_modules(MODP_BASE64 REQUIRED IMPORTED_TARGET GLOBAL stringencoders)
pkg_check_modules(UTF8PROC REQUIRED IMPORTED_TARGET GLOBAL libutf8proc)
# Its CMake package insists on a web server and a push client that we do not use.
pkg_check_modules(PROMETHEUS REQUIRED IMPORTED_TARGET GLOBAL prometheus-cpp-core)

add_library(idlens_server STATIC
  access/credentials.cpp
  access/issuer_keys.cpp
  access/resource_metadata.cpp
  access/token_verifier.cpp
  base64.cpp
  base64_blocks.cpp
  cli/batch.cpp
  cli/csv.cpp
  cli/find_files.cpp
  cli/keys_command.cpp
  cli/parse_command.cpp
  cli/progress_bar.cpp
  cli/scan_command.cpp
  cli/serve_command.cpp
  cli/stdio_command.cpp
  cli/store_command.cpp
  cli/terminal.cpp
  cli/triage.cpp
  cli/with_service.cpp
  http/admission.cpp
  http/byte_budget.cpp
  http/connections.cpp
  http/exchange.cpp
  http/guarded_server.cpp
  http/listener.cpp
  http/loopback.cpp
  http/metered_stream.cpp
  http/request_body.cpp
  http/request_head.cpp
  http/routing.cpp
  http/tls.cpp
  http/transport.cpp
  http/url.cpp
  json.cpp
  json_parser.cpp
  manual/manual.cpp
  mcp/call.cpp
  mcp/dispatcher.cpp
  mcp/http_transport.cpp
  mcp/line_reader.cpp
  mcp/mirrored_headers.cpp
  mcp/prompts.cpp
  mcp/request_state.cpp
  mcp/resources.cpp
  mcp/stdio_transport.cpp
  mcp/toolbox.cpp
  object_schema.cpp
  rest/doccheap_keys.cpp
  rest/multipart.cpp
  rest/openapi.cpp
  rest/scan_body.cpp
  rest/scan_routes.cpp
  rest/status_routes.cpp
  rest/upload_routes.cpp
  scan/account.cpp
  scan/advice.cpp
  scan/authenticity.cpp
  scan/comparison.cpp
  scan/findings.cpp
  scan/image_file.cpp
  scan/likeness.cpp
  scan/merge_faces.cpp
  scan/name_likeness.cpp
  scan/photo_faults.cpp
  scan/printed_name.cpp
  scan/recognition.cpp
  scan/relation.cpp
  scan/result.cpp
  scan/result_schema.cpp
  scan/scan_image.cpp
  scan/sure_values.cpp
  service/allowance.cpp
  service/download.cpp
  service/image_roots.cpp
  service/kept_scans.cpp
  service/public_address.cpp
  service/readers.cpp
  service/scan_order.cpp
  service/store_failure.cpp
  service/uploads.cpp
  service/worker_pool.cpp
  telemetry/audit.cpp
  telemetry/log.cpp
  telemetry/metrics.cpp
  tools/create_upload.cpp
  tools/parse_mrz.cpp
  tools/prompts.cpp
  tools/retake.cpp
  tools/scan_document.cpp
  tools/search_docs.cpp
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
  PRIVATE CURL::libcurl fmt::fmt OpenSSL::SSL PkgConfig::HIGHWAY PkgConfig::JOSE PkgConfig::MODP_BASE64
    PkgConfig::PROMETHEUS PkgConfig::UTF8PROC simdjson::simdjson spdlog::spdlog valijson)
# A scan's time goes to ocr/ and the libraries. Here -O3 would only double the time to build.
target_compile_options(idlens_server PRIVATE $<$<CONFIG:Release>:-O1>)
# But these two pass over every byte of a photo.
set_source_files_properties(base64_blocks.cpp json_parser.cpp PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O3>)

add_executable(idlens cli/command_line.cpp cli/main.cpp no_core_dumps.cpp)
target_link_libraries(idlens PRIVATE idlens_server CLI11::CLI11)
target_compile_options(idlens PRIVATE $<$<CONFIG:Release>:-O1>)
set_target_properties(idlens PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
