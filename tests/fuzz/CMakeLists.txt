# One libFuzzer program, NAME_fuzz, from NAME_fuzz.cpp. It starts from seeds/NAME/ and dictionaries/NAME.dict.
# Outside a fuzzing build nothing is compiled, but clang-tidy learns the flags.
function(idlens_add_fuzzer name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "SOURCES;LIBRARIES")
  add_executable(${name}_fuzz EXCLUDE_FROM_ALL ${name}_fuzz.cpp ${ARG_SOURCES})
  target_link_libraries(${name}_fuzz PRIVATE fuzz_support ${ARG_LIBRARIES})
  target_link_options(${name}_fuzz PRIVATE -fsanitize=fuzzer)
  add_dependencies(fuzzers ${name}_fuzz)
endfunction()

add_custom_target(fuzzers)
add_library(fuzz_support OBJECT EXCLUDE_FROM_ALL fuzz.cpp)

if(IDLENS_FUZZ)
  # Only what the targets reach, and as one file, so that the JSON library is compiled once.
  foreach(package fmt nlohmann_json simdjson spdlog valijson)
    find_package(${package} REQUIRED)
  endforeach()
  pkg_check_modules(PROTOCOL REQUIRED IMPORTED_TARGET libhwy libsodium prometheus-cpp-core stringencoders)
  set(protocol_sources
    server/base64.cpp
    server/json.cpp
    server/json_parser.cpp
    server/mcp/call.cpp
    server/mcp/dispatcher.cpp
    server/mcp/mirrored_headers.cpp
    server/mcp/prompts.cpp
    server/mcp/request_state.cpp
    server/mcp/resources.cpp
    server/mcp/toolbox.cpp
    server/object_schema.cpp
    server/telemetry/log.cpp
    server/telemetry/metrics.cpp
    storage/key.cpp)
  list(TRANSFORM protocol_sources PREPEND ${PROJECT_SOURCE_DIR}/)
  # Highway includes this one again for each instruction set, so it must stand alone.
  set(vector_source ${PROJECT_SOURCE_DIR}/server/base64_blocks.cpp)
  set_source_files_properties(${vector_source} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
  add_library(fuzzed_protocol STATIC ${protocol_sources} ${vector_source})
  set_target_properties(fuzzed_protocol PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(fuzzed_protocol
    PUBLIC nlohmann_json::nlohmann_json
    PRIVATE fmt::fmt PkgConfig::PROTOCOL simdjson::simdjson spdlog::spdlog valijson)

  pkg_check_modules(GUARD REQUIRED IMPORTED_TARGET cpp-httplib openssl)
  set(guard_sources
    byte_budget connections exchange guarded_server metered_stream request_body request_head tls transport)
  list(TRANSFORM guard_sources REPLACE ".+" "${PROJECT_SOURCE_DIR}/server/http/\\0.cpp")
  add_library(fuzzed_guard STATIC ${guard_sources})
  set_target_properties(fuzzed_guard PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
  target_link_libraries(fuzzed_guard PUBLIC PkgConfig::GUARD PRIVATE fmt::fmt fuzzed_protocol)
else()
  add_library(fuzzed_protocol ALIAS idlens_server)
  add_library(fuzzed_guard ALIAS idlens_server)
endif()

idlens_add_fuzzer(aamva LIBRARIES idlens_mrz)
idlens_add_fuzzer(connection LIBRARIES fuzzed_guard)
idlens_add_fuzzer(dates LIBRARIES idlens_mrz)
idlens_add_fuzzer(zone_text LIBRARIES idlens_mrz)
idlens_add_fuzzer(json_rpc LIBRARIES fuzzed_protocol)
idlens_add_fuzzer(request_state LIBRARIES fuzzed_protocol)
idlens_add_fuzzer(multipart SOURCES ${PROJECT_SOURCE_DIR}/server/rest/multipart.cpp)
