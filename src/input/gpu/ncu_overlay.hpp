// A saved JSON result, to draw beside a profile.
#pragma once

#include <string>

#include "tilebound/roofline.hpp"

namespace tilebound::input {

/// A network's layers are summed. Throws InputError.
[[nodiscard]] RooflineOverlay read_overlay(const std::string& path);

}  // namespace tilebound::input
