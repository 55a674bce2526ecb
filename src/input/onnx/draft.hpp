// A layer in terms of the graph's edges, before they are resolved to values.
#pragma once

#include <string>
#include <vector>

#include "input/onnx/graph.hpp"
#include "tilebound/workload.hpp"

namespace tilebound::input::nn {

/// How a layer walks an edge.
struct Access {
    const OnnxTensor* edge = nullptr;
    std::vector<Rank> ranks{};
    std::vector<RankAxis> axes{};

    void add(Rank rank, int axis, Count offset = 0) {
        ranks.push_back(std::move(rank));
        axes.push_back({axis, axis < 0 ? 0 : offset});
    }
    void add(const std::string& dimension, int axis, Count offset = 0) { add(Rank{{dimension, 1}}, axis, offset); }
};

struct Draft {
    Layer::Kind kind = Layer::Kind::streamed;
    std::vector<Dimension> dimensions{};
    std::vector<Access> inputs{};  ///< Those of a mapped layer are its weights, then its inputs.
    Access output{};
    std::vector<std::string> uncut{};
    std::string softmax{};
    // As in `Layer`.
    std::optional<double> operations{};
    std::optional<Mask> mask{};
    Count repeats = 1;    ///< With the same weights each time.
    bool result = false;  ///< Its output must reach the outermost level.
};

}  // namespace tilebound::input::nn
