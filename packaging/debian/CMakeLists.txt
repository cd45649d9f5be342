set(debian_only COMPONENT debian EXCLUDE_FROM_ALL)
install(FILES idlens.service DESTINATION lib/systemd/system ${debian_only})
# It may come to hold the database's password.
install(FILES idlens.default RENAME idlens PERMISSIONS OWNER_READ OWNER_WRITE
  DESTINATION /etc/default ${debian_only})
set(changelog ${CMAKE_CURRENT_BINARY_DIR}/changelog.gz)
install(CODE "
  execute_process(COMMAND gzip -9n INPUT_FILE \"${PROJECT_SOURCE_DIR}/CHANGELOG.md\" OUTPUT_FILE \"${changelog}\"
    COMMAND_ERROR_IS_FATAL ANY)" ${debian_only})
install(FILES ${changelog} TYPE DOC ${debian_only})
install(FILES lintian-overrides RENAME idlens DESTINATION share/lintian/overrides ${debian_only})

set(CPACK_GENERATOR DEB)
set(CPACK_INSTALL_CMAKE_PROJECTS ${PROJECT_BINARY_DIR} idlens program / ${PROJECT_BINARY_DIR} idlens debian /)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_CONTACT "The idlens authors <idlens@example.org>")
set(CPACK_PACKAGE_DESCRIPTION_SUMMARY "reader of passports, ID cards, visas and licences")
set(CPACK_PACKAGE_DESCRIPTION "Turns a photo of an identity document into checked fields. It is an MCP
server, a REST server with a web page, and a command for folders of scans.")
set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_SECTION graphics)
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
# For postinst, for image_url and OAuth, and for PDF files. All models and tables are compiled in.
set(CPACK_DEBIAN_PACKAGE_DEPENDS "adduser, ca-certificates, poppler-utils")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA conffiles postinst postrm prerm)
list(TRANSFORM CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA PREPEND ${CMAKE_CURRENT_SOURCE_DIR}/)
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS
  OWNER_READ OWNER_WRITE OWNER_EXECUTE GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)
include(CPack)
