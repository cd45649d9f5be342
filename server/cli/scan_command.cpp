#include <algorithm>
#include <atomic>
#include <csignal>
#include <cstdlib>
#include <deque>
#include <iostream>
#include <nlohmann/json.hpp>

#include "server/cli/allocator.h"
#include "server/cli/batch.h"
#include "server/cli/commands.h"
#include "server/cli/csv.h"
#include "server/cli/find_files.h"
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

struct Files {
  fs::path front;
  fs::path back;  ///< Empty when there is one side.
};

std::atomic<bool> is_interrupted = false;

/// After Ctrl-C each file that is left still gets its row, so that half a sheet cannot pass for a whole one.
/// A second Ctrl-C ends the program at once.
void note_interrupts() {
  struct sigaction action {};
  action.sa_handler = [](int /*signal*/) { is_interrupted = true; };
  action.sa_flags = static_cast<int>(SA_RESETHAND | SA_RESTART);
  ::sigaction(SIGINT, &action, nullptr);
}

/// The front's name, with the result or the error. Every kind of output is made from this alone.
OrderedJson scan_files(const Files& files, const ScanCommand& command) {
  ScanRequest request{.front = [&] { return owned(read_image_file(files.front)); },
                      .mode = command.mode == "mrz" ? ocr::Mode::kZone : ocr::Mode::kFull,
                      .expect_country = command.expect_country};
  if (!files.back.empty()) request.back = [&] { return owned(read_image_file(files.back)); };
  const Failure stopped{Failure::Code::kCancelled, "The scan was stopped before this file was read."};
  Outcome<OrderedJson> outcome = is_interrupted ? stopped : scan_image(request, storage::system_now());
  // Ctrl-C also ends the program that is drawing a PDF, which is no fault of the file.
  if (is_interrupted && std::holds_alternative<Failure>(outcome)) outcome = stopped;

  // Writing the name as JSON replaces its bytes that are not UTF-8.
  OrderedJson scan{{"file", OrderedJson::parse(to_text(files.front.string()))}};
  if (const auto* failure = std::get_if<Failure>(&outcome)) {
    scan["error"] = {{"code", code_name(failure->code)}, {"message", failure->message}};
  } else {
    scan.update(std::get<OrderedJson>(outcome));
  }
  return scan;
}

/// Gives `take` each scan in order, on this thread.
void scan_each(const std::vector<Files>& all, const ScanCommand& command, const char* unit,
               const std::function<void(const OrderedJson& scan)>& take) {
  const std::size_t window = kFilesAheadPerJob * command.jobs;
  WorkerPool workers(std::min<std::size_t>(command.jobs, all.size()), window);
  std::deque<std::future<OrderedJson>> started;
  auto next_to_start = all.begin();
  const ProgressBar progress(all.size(), unit);
  for (std::size_t done = 0; done < all.size(); ++done) {
    for (; next_to_start != all.end() && started.size() < window; ++next_to_start) {
      started.push_back(
          workers.submit("", [&, files = next_to_start] { return scan_files(*files, command); }).value());
    }
    progress.show(done);
    const OrderedJson scan = started.front().get();
    started.pop_front();
    progress.erase();
    take(scan);
  }
}

/// A card's other side may be anywhere in the batch, so its rows come last of all.
void print_sheet(Batch& batch, const std::vector<Files>& all, const ScanCommand& command, Clerk& clerk) {
  const std::vector<Batch::Sides> cards = batch.find_sides();
  std::vector<Files> pairs(cards.size());
  std::ranges::transform(cards, pairs.begin(), [&](Batch::Sides sides) {
    return Files{all[sides.front].front, all[sides.back].front};
  });
  auto card = cards.begin();
  scan_each(pairs, command, "cards", [&](const OrderedJson& both) { batch.join(*card++, both); });

  std::cout << csv_heading();
  for (std::size_t place = 0; place < all.size(); ++place) {
    const OrderedJson scan = batch.at(place);
    std::cout << csv_row(scan, clerk.judge(scan));
  }
  std::cout.flush();
}

}  // namespace

int run(const ScanCommand& command) {
  std::vector<Files> all;
  for (fs::path& file : find_files(command.paths)) all.push_back({std::move(file), command.back});
  if (all.empty()) return fail("there are no files to scan.");
  if (!command.json && !command.csv) std::cout << table_heading() << std::flush;

  keep_freed_memory();
  note_interrupts();
  Batch batch;
  Clerk clerk;
  bool all_read = true;
  scan_each(all, command, "files", [&](const OrderedJson& scan) {
    if (command.csv) {
      batch.add(scan);
    } else {
      clerk.judge(scan);
      std::cout << (command.json ? to_text(scan) + '\n' : table_row(scan)) << std::flush;
    }
    if (!scan.contains("error")) return;
    all_read = false;
    if (scan["error"]["code"] != code_name(Failure::Code::kCancelled)) fail(error_line(scan));
  });
  if (command.csv) print_sheet(batch, all, command, clerk);
  if (is_interrupted) {
    fail("stopped. The files that were not read are listed as cancelled.");
    return 128 + SIGINT;
  }
  if (is_watched() && all.size() > 1) std::cerr << all.size() << " files: " << clerk.summary() << '\n';
  return all_read ? EXIT_SUCCESS : EXIT_FAILURE;
}

}  // namespace idlens::server
