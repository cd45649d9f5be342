#include <cstdlib>
#include <iostream>
#include <nlohmann/json.hpp>

#include "mrz/parse_text.h"
#include "server/cli/commands.h"
#include "server/cli/terminal.h"
#include "server/scan/result.h"
#include "storage/clock.h"

namespace idlens::server {

int run(const ParseCommand& command) {
  // One byte over the limit is enough for the parser to refuse, however long the input.
  std::string text(mrz::kMaxTextBytes + 1, '\0');
  std::cin.read(text.data(), std::ssize(text));
  text.resize(std::cin.gcount());

  const auto start = std::chrono::steady_clock::now();
  const std::chrono::sys_seconds now =
      command.today ? std::chrono::sys_days(*command.today) : storage::system_now();
  const auto parsed = mrz::parse_text(text, day_of(now));
  if (const auto* error = std::get_if<mrz::TextError>(&parsed)) {
    if (command.json) {
      std::cout << to_text(
                       {{"error", {{"code", mrz::fault_code(error->fault)}, {"message", error->message}}}})
                << '\n';
    }
    return fail(printable(error->message));
  }
  const OrderedJson result =
      result_of(std::get<mrz::ParsedText>(parsed), {now, std::chrono::steady_clock::now() - start});
  std::cout << (command.json ? to_text(result) + '\n' : field_list(result));
  return EXIT_SUCCESS;
}

}  // namespace idlens::server
