find_package(nlohmann_json REQUIRED)
find_package(rapidcheck REQUIRED)

idlens_add_test(mrz_test
  SOURCES
    aamva_test.cpp
    dates_test.cpp
    interpret_test.cpp
    layout_test.cpp
    parse_text_test.cpp
    printed_dates_test.cpp
    properties_test.cpp
    text_cases_test.cpp
    transliteration_test.cpp
  LIBRARIES idlens_mrz nlohmann_json::nlohmann_json rapidcheck
)
