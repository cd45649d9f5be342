// A store in one SQLite file. docs/store.md gives the format.
#pragma once

#include <filesystem>

#include "storage/file_descriptor.h"
#include "storage/pool.h"
#include "storage/sql.h"
#include "storage/sqlite.h"

namespace idlens::storage {

std::filesystem::path database_file(const std::filesystem::path& data_dir);

class SqliteDatabase final : public sql::Database {
 public:
  /// Creates the folder and an empty database where they are missing.
  explicit SqliteDatabase(const std::filesystem::path& data_dir);

  sql::Rows read(const std::string& statement, const sql::Parameters& parameters) override;
  void write(sql::Commit commit, const std::function<void(sql::Session&)>& changes) override;
  void wipe() override;

  [[nodiscard]] bool is_open_elsewhere() const;

 private:
  class WriterLock;

  std::filesystem::path file_;
  FileDescriptor folder_;
  Pool<sqlite::Connection> writer_;
  Pool<sqlite::Connection> readers_;  // After the writer, which must close last to fold in the log.
};

}  // namespace idlens::storage
