#include <iostream>

#include "server/cli/command_line.h"
#include "server/cli/terminal.h"

namespace idlens::server {
namespace {

int run(Exit exit) { return exit.status; }

int run_command(const Command& command) {
  const int status = std::visit([](const auto& chosen) { return run(chosen); }, command);
  return std::cout.flush() ? status : fail("standard output cannot be written.");
}

}  // namespace
}  // namespace idlens::server

int main(int argc, char** argv) {
  try {
    return idlens::server::run_command(idlens::server::parse_command_line(argc, argv));
  } catch (const std::exception& error) {
    return idlens::server::fail(error.what());
  }
}
