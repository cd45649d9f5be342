// The one definition of the commands and their options. Help, the man page and completion come from it.
#pragma once

#include <variant>

#include "server/cli/commands.h"
#include "server/cli/store_commands.h"

namespace idlens::server {

/// Help, the version or a mistake has been printed, and nothing is left but to exit.
struct Exit {
  int status;
};

using Command =
    std::variant<Exit, ServeCommand, StdioCommand, ScanCommand, ParseCommand, KeysCommand, StoreCommand>;

Command parse_command_line(int argc, char** argv);

}  // namespace idlens::server
