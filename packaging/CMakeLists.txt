# `cmake --install` installs the components `program` and `libraries`. The Debian package holds `program`
# and `debian`, and the MCP bundle `bundle`.

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME program)
install(TARGETS idlens)
set(man_page ${CMAKE_CURRENT_BINARY_DIR}/idlens.1.gz)
install(CODE "
  execute_process(COMMAND \"${CMAKE_CURRENT_SOURCE_DIR}/man-page\" \"$<TARGET_FILE:idlens>\"
    COMMAND gzip -9n OUTPUT_FILE \"${man_page}\" COMMAND_ERROR_IS_FATAL ANY)")
install(FILES ${man_page} DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES completion.bash RENAME idlens DESTINATION ${CMAKE_INSTALL_DATADIR}/bash-completion/completions)
install(FILES ../NOTICE RENAME copyright TYPE DOC)
install(DIRECTORY ../docs/ TYPE DOC FILES_MATCHING PATTERN *.md PATTERN *.png)

include(CMakePackageConfigHelpers)
write_basic_package_version_file(idlens-config-version.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT idlens NAMESPACE idlens:: FILE idlens-targets.cmake
  DESTINATION ${IDLENS_CMAKE_DIR} COMPONENT libraries)
install(FILES idlens-config.cmake ${CMAKE_CURRENT_BINARY_DIR}/idlens-config-version.cmake
  DESTINATION ${IDLENS_CMAKE_DIR} COMPONENT libraries)

install(TARGETS idlens RUNTIME DESTINATION . COMPONENT bundle EXCLUDE_FROM_ALL)
install(FILES manifest.json ../LICENSE ../NOTICE DESTINATION . COMPONENT bundle EXCLUDE_FROM_ALL)

add_subdirectory(debian)
