include(iso_states.cmake)
idlens_write_iso_states(${CMAKE_CURRENT_BINARY_DIR}/iso_states.inc)

add_library(idlens_mrz STATIC
  check_digit.cpp
  dates.cpp
  document.cpp
  interpret.cpp
  layout.cpp
  layout_tables.cpp
  national.cpp
  native_names.cpp
  states.cpp
  text_fields.cpp
)
target_include_directories(idlens_mrz PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
