// `-D Buffer.depth=512`: one value of a document replaced, before anything reads it.
#pragma once

#include <vector>

#include "input/syntax/node.hpp"

namespace tilebound::input {

/// The key is `COMPONENT.ATTRIBUTE`, or a path from a top-level section, as in `chip.link.bandwidth`. What it changes
/// is copied first, since an alias may share it. Throws InputError where it names neither.
void set_attribute(std::vector<Entry>& sections, Entry define, Store& store);

}  // namespace tilebound::input
