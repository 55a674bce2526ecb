// A schedule of a whole network: which layers take turns, where their values are, and the mapping of each tile.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tilebound/error.hpp"
#include "tilebound/mapping.hpp"
#include "tilebound/problem.hpp"

namespace tilebound {

/// A loop around the layers from `first` to `last`. Its last tile may be smaller than the others.
struct SharedLoop {
    std::string first{};
    std::string last{};
    std::string dimension{};  ///< Of the last layer.
    std::int64_t step = 1;    ///< Indices in a tile.

    friend bool operator==(const SharedLoop&, const SharedLoop&) = default;
};

/// A value that enters or leaves tiled layers, and stays in their level while the loops below it run.
struct HeldValue {
    std::string value{};
    std::int64_t depth = 0;  ///< The loops above it.

    friend bool operator==(const HeldValue&, const HeldValue&) = default;
};

/// Layers that take turns tile by tile. The values between them stay in `level`.
struct TiledLayers {
    std::string first{};
    std::string last{};
    std::string level{};
    std::vector<SharedLoop> loops{};  ///< Outermost first. Each lies within the layers of the one before.
    std::vector<HeldValue> held{};    ///< Each tile fetches any other value for itself.
    /// For a level with several instances: the dimension of the last layer that they divide among them.
    std::string spread{};
    Place place{};

    friend bool operator==(const TiledLayers& a, const TiledLayers& b) {
        return a.first == b.first && a.last == b.last && a.level == b.level && a.loops == b.loops && a.held == b.held &&
               a.spread == b.spread;
    }
};

struct TileMapping {
    std::string layer{};
    std::vector<Dimension> sizes{};  ///< Of every dimension of the tile.
    Mapping mapping{};

    friend bool operator==(const TileMapping&, const TileMapping&) = default;
};

struct NetworkMapping {
    /// Values that stay whole in the design's buffer from their first use to their last.
    std::vector<std::string> resident{};
    std::vector<std::string> lasting{};  ///< Those that stay there from one run to the next.
    std::vector<TiledLayers> tiled{};    ///< Any other layer runs whole.
    std::vector<TileMapping> tiles{};    ///< A tile that is not listed is searched.
    Place place{};

    friend bool operator==(const NetworkMapping& a, const NetworkMapping& b) {
        return a.resident == b.resident && a.lasting == b.lasting && a.tiled == b.tiled && a.tiles == b.tiles;
    }
};

}  // namespace tilebound
