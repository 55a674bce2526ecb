// Latency Petri Nets from YAML, and their tokens from tables.
#pragma once

#include "input/syntax/log.hpp"
#include "support/count.hpp"
#include "tilebound/petri.hpp"

namespace tilebound::input {

using Constants = std::map<std::string, Count>;

/// Names and expressions within transitions are checked when the net is run. Throws InputError.
[[nodiscard]] petri::Net read_net(const std::string& file, const std::map<std::string, std::string>& defines);

/// A whole number or the name of a constant; otherwise an error, and 0.
[[nodiscard]] Count number_or_constant(const std::string& text, Position at, const Constants& constants, Log& log);

/// A token for each row. Without `columns`, a header names them. Throws InputError.
[[nodiscard]] std::vector<petri::Token> read_tokens(const Source& table, const std::vector<std::string>& fields,
                                                    std::vector<std::string> columns, const Constants& constants,
                                                    Log& log);

}  // namespace tilebound::input
