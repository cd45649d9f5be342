find_package(SQLite3 3.37 REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)

add_library(idlens_storage STATIC
  key.cpp
  key_file.cpp
  local_store.cpp
  private_files.cpp
  scan_store.cpp
  sqlite.cpp
  sqlite_backend.cpp
  sweeper.cpp
  text_index.cpp
  upload_store.cpp
)
target_link_libraries(idlens_storage PUBLIC Threads::Threads PRIVATE SQLite::SQLite3 PkgConfig::SODIUM)
