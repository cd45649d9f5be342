idlens_add_test(server_test
  SOURCES
    authenticity_test.cpp
    base64_test.cpp
    csv_test.cpp
    download_test.cpp
    fair_shares_test.cpp
    guarded_server_test.cpp
    image_roots_test.cpp
    images_test.cpp
    json_parser_test.cpp
    line_reader_test.cpp
    loopback_test.cpp
    merge_faces_test.cpp
    multipart_test.cpp
    request_state_test.cpp
    result_test.cpp
    service_test.cpp
    summary_test.cpp
    sure_values_test.cpp
    triage_test.cpp
  LIBRARIES idlens_server PkgConfig::HIGHWAY)

add_executable(conformance_server conformance_server.cpp)
target_link_libraries(conformance_server PRIVATE idlens_server)
target_compile_options(conformance_server PRIVATE -O0)
