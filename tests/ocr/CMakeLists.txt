find_package(nlohmann_json REQUIRED)
pkg_check_modules(HIGHWAY REQUIRED IMPORTED_TARGET libhwy)

idlens_add_test(ocr_test
  SOURCES barcode_test.cpp pictures_test.cpp child_process_test.cpp pages_test.cpp pdf_scans_test.cpp
    choose_text_test.cpp compare_shapes_test.cpp convolution_test.cpp decode_test.cpp fixtures.cpp zones_test.cpp
  LIBRARIES idlens_ocr idlens_opencv nlohmann_json::nlohmann_json PkgConfig::HIGHWAY)
