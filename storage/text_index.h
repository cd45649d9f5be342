// Full-text search in memory, by SQLite's FTS5.
#pragma once

#include <mutex>
#include <string>
#include <string_view>
#include <vector>

#include "storage/sqlite.h"

namespace idlens::storage {

/// Any thread may call any method.
class TextIndex {
 public:
  struct Hit {
    std::string page;
    std::string title;
    std::string snippet;
    double score;
  };

  TextIndex();

  void add(std::string_view page, std::string_view title, std::string_view text);
  /// The texts that hold any of the query's words, the best first. Punctuation has no meaning.
  std::vector<Hit> search(std::string_view query, int at_most);

 private:
  std::mutex mutex_;
  sqlite::Connection database_;
};

}  // namespace idlens::storage
