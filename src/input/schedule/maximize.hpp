// `maximize_dims`: fixing factors so that they fill a fan-out or a given number of trips.
#pragma once

#include "input/schedule/directive.hpp"

namespace tilebound::input {

/// Adds the factors to the directives that ask for them. Spatial loops choose before temporal ones and
/// inner levels before outer, each from what the fixed factors so far leave of a dimension.
void maximize_dimensions(Directives& directives, const Architecture& architecture, Vocabulary& vocabulary,
                         Reader& reader);

}  // namespace tilebound::input
