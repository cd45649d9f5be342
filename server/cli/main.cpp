// The command line: options to a command.
#include <CLI/CLI.hpp>
#include <cstdlib>
#include <iostream>

#include "mrz/dates.h"
#include "server/cli/commands.h"
#include "server/scan/worker_pool.h"

namespace idlens::server {
namespace {

constexpr int kUsageError = 2;
constexpr unsigned kMaxThreads = 1024;

CLI::App* add_command(CLI::App& app, ScanCommand& command) {
  CLI::App* scan = app.add_subcommand("scan", "Read image files or folders. Nothing is stored.");
  scan->add_option("paths", command.paths, "JPEG, PNG, WebP, BMP or TIFF files, or folders of them")
      ->required();
  scan->add_flag("--json", command.json, "Print one JSON result a line instead of a table");
  scan->add_option("--mode", "Both modes read the machine readable zone alone")
      ->check(CLI::IsMember({"full", "mrz"}));
  command.jobs = usable_cores();
  scan->add_option("--jobs", command.jobs, "Files to read at once; by default, one a core")
      ->check(CLI::Range(1U, kMaxThreads));
  return scan;
}

CLI::App* add_command(CLI::App& app, ParseCommand& command) {
  CLI::App* parse = app.add_subcommand("parse", "Parse the text of a zone from standard input.");
  parse->add_flag("--json", command.json, "Print the result as JSON");
  const auto set_today = [&command](const std::string& text) {
    command.today = mrz::parse_iso_date(text);
    if (!command.today) throw CLI::ValidationError("--today", "expected a date such as 2027-01-31");
  };
  parse->add_option_function<std::string>("--today", set_today, "Judge centuries and expiry as on this day")
      ->type_name("YYYY-MM-DD");
  return parse;
}

int run_command_line(int argc, char** argv) {
  CLI::App app("Turns a photo of an identity document into checked fields.", "idlens");
  app.set_version_flag("--version", IDLENS_VERSION);
  app.require_subcommand(1);
  ScanCommand scan;
  ParseCommand parse;
  const CLI::App* scan_chosen = add_command(app, scan);
  add_command(app, parse);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? EXIT_SUCCESS : kUsageError;
  }
  const int status = *scan_chosen ? run(scan) : run(parse);
  if (std::cout.flush()) return status;
  std::cerr << "idlens: standard output cannot be written.\n";
  return EXIT_FAILURE;
}

}  // namespace
}  // namespace idlens::server

int main(int argc, char** argv) {
  try {
    return idlens::server::run_command_line(argc, argv);
  } catch (const std::exception& error) {
    std::cerr << "idlens: " << error.what() << '\n';
    return EXIT_FAILURE;
  }
}
