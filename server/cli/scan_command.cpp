#include <algorithm>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <nlohmann/json.hpp>

#include "server/cli/commands.h"
#include "server/cli/terminal.h"
#include "server/scan/image_file.h"
#include "server/scan/scan_image.h"
#include "server/scan/worker_pool.h"
#include "storage/clock.h"

namespace idlens::server {
namespace {

namespace fs = std::filesystem;

/// How far the workers may run ahead of the output, so that one slow file leaves no core idle.
constexpr std::size_t kFilesAheadPerJob = 64;

/// Folders are walked in name order, without hidden files or links to folders. One that cannot be
/// listed stays in the list, to be reported in its turn like any bad file.
void add_files(const fs::path& path, std::vector<fs::path>& files) {
  std::error_code error;
  const fs::directory_iterator folder(path, error);
  if (error) {
    files.push_back(path);
    return;
  }
  std::vector<fs::directory_entry> entries(begin(folder), end(folder));
  std::sort(entries.begin(), entries.end());
  for (const fs::directory_entry& entry : entries) {
    const bool is_hidden = entry.path().filename().native().starts_with('.');
    if (!is_hidden && !(entry.is_symlink(error) && entry.is_directory(error))) add_files(entry.path(), files);
  }
}

void print(const std::string& file, const Outcome<OrderedJson>& outcome, bool as_json) {
  const auto* failure = std::get_if<Failure>(&outcome);
  if (failure != nullptr) std::cerr << "idlens: " + printable(file) + ": " + failure->message + "\n";
  if (as_json) {
    OrderedJson line{{"file", file}};
    if (failure != nullptr) {
      line["error"] = {{"code", code_name(failure->code)}, {"message", failure->message}};
    } else {
      line.update(std::get<OrderedJson>(outcome));
    }
    std::cout << to_text(line) << '\n';
  } else if (failure == nullptr) {
    std::cout << table_row(std::get<OrderedJson>(outcome), file);
  }
  std::cout.flush();
}

}  // namespace

int run(const ScanCommand& command) {
  std::vector<fs::path> files;
  for (const fs::path& path : command.paths) add_files(path, files);
  if (files.empty()) {
    std::cerr << "idlens: there are no files to scan.\n";
    return EXIT_FAILURE;
  }
  if (!command.json) std::cout << table_heading();

  const std::size_t window = kFilesAheadPerJob * command.jobs;
  WorkerPool workers(std::min<std::size_t>(command.jobs, files.size()), window);
  std::deque<std::future<Outcome<OrderedJson>>> started;
  auto next_to_start = files.begin();
  bool all_read = true;
  for (const fs::path& file : files) {
    for (; next_to_start != files.end() && started.size() < window; ++next_to_start) {
      const ScanRequest request{.front = [path = *next_to_start] { return read_image_file(path); },
                                .mode = command.mode == "mrz" ? ocr::Mode::kZone : ocr::Mode::kFull};
      started.push_back(
          workers.submit([request] { return scan_image(request, storage::system_now()); }).value());
    }
    const Outcome<OrderedJson> outcome = started.front().get();
    started.pop_front();
    print(file, outcome, command.json);
    all_read = all_read && !std::holds_alternative<Failure>(outcome);
  }
  return all_read ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace idlens::server
