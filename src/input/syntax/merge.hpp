// YAML's merge key `<<`, and the deep merge `<<<` that Timeloop's users write.
#pragma once

#include "input/syntax/node.hpp"

namespace tilebound::input {

/// Replaces a map's merge keys by what they bring. Its own keys beat merged ones, and an earlier merge
/// beats a later. Under `<<<`, maps that meet are merged in turn and lists that meet are joined, unless
/// the winner is tagged `!nomerge`. Throws InputError.
void apply_merges(Node& map, Store& store);

}  // namespace tilebound::input
