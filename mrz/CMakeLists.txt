include(libraries.cmake)
include(iso_states.cmake)
idlens_write_iso_states(${CMAKE_CURRENT_BINARY_DIR}/iso_states.inc)

add_library(idlens_mrz STATIC
  aamva.cpp
  aamva_elements.cpp
  aamva_issuers.cpp
  birth_century.cpp
  check_digit.cpp
  clean_text.cpp
  dates.cpp
  diagnose.cpp
  document.cpp
  interpret.cpp
  layout.cpp
  layout_tables.cpp
  national.cpp
  native_names.cpp
  parse_text.cpp
  printed_dates.cpp
  repair.cpp
  repair_lookalikes.cpp
  repair_padding.cpp
  states.cpp
  text_fields.cpp
  transliteration.cpp
)
target_include_directories(idlens_mrz PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
target_link_libraries(idlens_mrz PRIVATE PkgConfig::IDLENS_UTF8PROC)
idlens_export(mrz aamva.h dates.h document.h layout.h parse_text.h states.h)
