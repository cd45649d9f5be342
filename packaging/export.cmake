# Installs the library idlens_NAME with these headers, as the target idlens::NAME of the CMake package.
function(idlens_export name)
  set(target idlens_${name})
  add_library(idlens::${name} ALIAS ${target})
  set_target_properties(${target} PROPERTIES EXPORT_NAME ${name})
  target_compile_features(${target} INTERFACE cxx_std_20)
  target_sources(${target} PUBLIC FILE_SET HEADERS BASE_DIRS ${PROJECT_SOURCE_DIR} FILES ${ARGN})
  install(TARGETS ${target} EXPORT idlens
    ARCHIVE COMPONENT libraries
    FILE_SET HEADERS DESTINATION ${CMAKE_INSTALL_INCLUDEDIR}/idlens COMPONENT libraries)
  install(FILES libraries.cmake RENAME ${name}-libraries.cmake
    DESTINATION ${IDLENS_CMAKE_DIR} COMPONENT libraries)
endfunction()

set(IDLENS_CMAKE_DIR ${CMAKE_INSTALL_LIBDIR}/cmake/idlens)
