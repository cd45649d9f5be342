# Adds to `target` a function `name`, declared in embedded_files.h, that gives the files matching `pattern`.
# They are text, so each goes into a raw string literal.
function(idlens_embed_files target name pattern)
  file(GLOB files CONFIGURE_DEPENDS ${pattern})
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${files})
  foreach(file IN LISTS files)
    cmake_path(GET file FILENAME file_name)
    file(READ ${file} text)
    string(APPEND table "{\"${file_name}\", R\"embedded(${text})embedded\"},\n")
  endforeach()
  set(source ${CMAKE_CURRENT_BINARY_DIR}/${name}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "server/embedded_files.h"
std::span<const idlens::server::EmbeddedFile> idlens::server::@name@() {
  static const EmbeddedFile files[] = {@table@};
  return files;
}
]])
  target_sources(${target} PRIVATE ${source})
endfunction()
