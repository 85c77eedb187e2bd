// What the commands declare, as text for people: on the terminal, and as man pages.
#pragma once

#include "command.hpp"

namespace cli {

constexpr const char *kProgramSummary =
    "Remove stripes, find edges and read text on the fastest device present";

// Such as "-l, --lang LANG".
std::string heading_of(const Flag &flag);
// Such as "gpuimg ocr FILES [FLAGS]".
std::string usage_of(const Command &command);
// Null if there is none of that name.
const Command *find_command(const Commands &all, const std::string &name);
// For a name that is none of the commands'.
std::string no_such_command(const Commands &all, const std::string &name);

std::string help_of(const Commands &all);
std::string help_of(const Command &command);
std::string man_page_of(const Commands &all);
std::string man_page_of(const Command &command);

}  // namespace cli
