// Kinds of option that CLI11 would let bad values through for: an empty list, an empty name, NaN seconds.
#pragma once

#include <string>
#include <vector>

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace podium {

/// A comma-separated list with no empty item. The option may be repeated.
void add_list(CLI::App& app, const std::string& name, std::vector<std::string>& values,
              const std::string& help);

/// A word that is not empty, as it is when a script passes an unset variable.
CLI::Option* add_word(CLI::App& app, const std::string& name, std::string& value, const std::string& help);

void add_seconds(CLI::App& app, const std::string& name, double& value, double least,
                 const std::string& help);

}  // namespace podium
