find_package(PostgreSQL REQUIRED)
find_package(SQLite3 3.37 REQUIRED)
find_package(Threads REQUIRED)
pkg_check_modules(SODIUM REQUIRED IMPORTED_TARGET GLOBAL libsodium)

add_library(idlens_storage STATIC
  api_key_store.cpp
  expiry.cpp
  key.cpp
  key_file.cpp
  key_rotation.cpp
  postgres.cpp
  postgres_database.cpp
  private_files.cpp
  scan_store.cpp
  sqlite.cpp
  sqlite_database.cpp
  store.cpp
  store_copy.cpp
  sweeper.cpp
  text_index.cpp
  upload_store.cpp
  usage_store.cpp
  vault.cpp
)
target_link_libraries(idlens_storage
  PUBLIC Threads::Threads PRIVATE PostgreSQL::PostgreSQL SQLite::SQLite3 PkgConfig::SODIUM)
# The time goes to the databases. Here -O3 would only double the time to build.
target_compile_options(idlens_storage PRIVATE $<$<CONFIG:Release>:-O1>)
