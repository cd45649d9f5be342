#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <nlohmann/json.hpp>

#include "server/cli/allocator.h"
#include "server/cli/commands.h"
#include "server/cli/csv.h"
#include "server/cli/progress_bar.h"
#include "server/cli/terminal.h"
#include "server/scan/image_file.h"
#include "server/scan/scan_image.h"
#include "server/service/worker_pool.h"
#include "storage/clock.h"

namespace idlens::server {
namespace {

namespace fs = std::filesystem;

/// How far the workers may run ahead of the output, so that one slow file leaves no core idle.
constexpr std::size_t kFilesAheadPerJob = 64;

std::atomic<bool> is_interrupted = false;

/// After Ctrl-C each file that is left still gets its row, so that half a sheet cannot pass for a whole one.
/// A second Ctrl-C ends the program at once.
void note_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { is_interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  ::sigaction(SIGINT, &action, nullptr);
}

/// By a dot, or as Windows and Office hide their own.
bool is_hidden(const std::string& name) {
  return name.starts_with('.') || name.starts_with("~$") || name == "Thumbs.db" || name == "desktop.ini";
}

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
    if (!is_hidden(entry.path().filename()) && !(entry.is_symlink(error) && entry.is_directory(error)))
      add_files(entry.path(), files);
  }
}

/// The file's name, with its result or its error. Every kind of output is made from this alone.
OrderedJson scan_file(const fs::path& file, const ScanCommand& command) {
  ScanRequest request{.front = [&] { return owned(read_image_file(file)); },
                      .mode = command.mode == "mrz" ? ocr::Mode::kZone : ocr::Mode::kFull,
                      .expect_country = command.expect_country};
  if (!command.back.empty()) request.back = [&] { return owned(read_image_file(command.back)); };
  const Failure stopped{Failure::Code::kCancelled, "The scan was stopped before this file was read."};
  Outcome<OrderedJson> outcome = is_interrupted ? stopped : scan_image(request, storage::system_now());
  // Ctrl-C also ends the program that is drawing a PDF, which is no fault of the file.
  if (is_interrupted && std::holds_alternative<Failure>(outcome)) outcome = stopped;

  // Writing the name as JSON replaces its bytes that are not UTF-8.
  OrderedJson scan{{"file", OrderedJson::parse(to_text(file.string()))}};
  if (const auto* failure = std::get_if<Failure>(&outcome)) {
    scan["error"] = {{"code", code_name(failure->code)}, {"message", failure->message}};
  } else {
    scan.update(std::get<OrderedJson>(outcome));
  }
  return scan;
}

void print(const OrderedJson& scan, const Triage& triage, const ScanCommand& command) {
  std::cout << (command.json  ? to_text(scan) + '\n'
                : command.csv ? csv_row(scan, triage)
                              : table_row(scan))
            << std::flush;
  if (scan.contains("error") && scan["error"]["code"] != code_name(Failure::Code::kCancelled))
    std::cerr << error_line(scan);
}

}  // namespace

int run(const ScanCommand& command) {
  std::vector<fs::path> files;
  for (const fs::path& path : command.paths) add_files(path, files);
  if (files.empty()) {
    std::cerr << "idlens: there are no files to scan.\n";
    return EXIT_FAILURE;
  }
  if (!command.json) std::cout << (command.csv ? csv_heading() : table_heading()) << std::flush;

  keep_freed_memory();
  const std::size_t window = kFilesAheadPerJob * command.jobs;
  WorkerPool workers(std::min<std::size_t>(command.jobs, files.size()), window);
  std::deque<std::future<OrderedJson>> started;
  auto next_to_start = files.begin();
  const ProgressBar progress(files.size());
  Clerk clerk;
  note_interrupts();
  bool all_read = true;
  for (std::size_t done = 0; done < files.size(); ++done) {
    for (; next_to_start != files.end() && started.size() < window; ++next_to_start) {
      started.push_back(
          workers.submit("", [&, file = next_to_start] { return scan_file(*file, command); }).value());
    }
    progress.show(done);
    const OrderedJson scan = started.front().get();
    started.pop_front();
    progress.erase();
    print(scan, clerk.judge(scan), command);
    all_read = all_read && !scan.contains("error");
  }
  if (is_interrupted) {
    std::cerr << "idlens: stopped. The files that were not read are listed as cancelled.\n";
    return 128 + SIGINT;
  }
  progress.finish(clerk.summary());
  return all_read ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace idlens::server
