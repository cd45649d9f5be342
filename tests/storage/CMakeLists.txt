idlens_add_test(storage_test
  SOURCES callers_test.cpp scan_store_test.cpp sqlite_store_test.cpp store_fixture.cpp whole_store_test.cpp
  LIBRARIES idlens_storage)
target_compile_definitions(storage_test PRIVATE IDLENS_POSTGRES_SCRIPT="${PROJECT_SOURCE_DIR}/tests/postgres.sh")
