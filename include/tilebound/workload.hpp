// A whole network: layers, and the values that pass between them.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tilebound/precision.hpp"
#include "tilebound/problem.hpp"
#include "tilebound/sparsity.hpp"

namespace tilebound {

/// A tensor of the network. At most one layer writes it.
struct Value {
    enum class Kind {
        activation,
        weight,
        cache,  ///< Keys or values of attention, which outlive the run.
    };

    std::string name{};
    std::vector<std::int64_t> shape{};
    Kind kind = Kind::activation;
    bool result = false;  ///< It must reach the outermost level, even if a layer reads it.
    /// Its width or its number format. The design's own word unless given.
    std::optional<NumberFormat> bits{};
    std::optional<Density> density{};  ///< Structured or uniform.
    /// The words of memory that weights or a cache take, if not all of the shape for each repeat of its layer: a table
    /// has more than a run looks up, and what several layers share counts in one of them.
    std::optional<std::int64_t> stored{};
    /// It is the same in every repeat of its readers, which run back to back, as the weights of a recurrence are.
    bool steady = false;

    friend bool operator==(const Value&, const Value&) = default;
};

/// How a rank of a layer's tensor walks a value: index i of the rank is index `i + offset` of the axis.
struct RankAxis {
    int axis = -1;            ///< Negative where the rank is not one whole axis, as after a reshape.
    std::int64_t offset = 0;  ///< Negative for padding.

    friend bool operator==(const RankAxis&, const RankAxis&) = default;
};

/// The value that one tensor of a layer's problem stands for.
struct Operand {
    std::size_t value = 0;  ///< An index into `Workload::values`.
    /// One for each rank of the tensor. Without them the value can be fused only whole.
    std::vector<RankAxis> axes{};

    friend bool operator==(const Operand&, const Operand&) = default;
};

/// Query q sees the keys up to `q + past`. Tiles in which no query sees a key are skipped.
struct Mask {
    std::string queries{};  ///< A dimension.
    std::string keys{};
    std::int64_t past = 0;                 ///< The keys before the first query's own.
    std::optional<std::int64_t> window{};  ///< With one, it sees only so many of the latest.
    std::int64_t rows_per_query = 1;       ///< Consecutive indices of `queries`, as of heads that share their keys.

    friend bool operator==(const Mask&, const Mask&) = default;
};

struct Layer {
    enum class Kind {
        mapped,    ///< Each operation is a multiply-accumulate, and the mapper schedules them.
        streamed,  ///< Each word passes once through a vector unit: pooling, softmax, a sum of two values.
    };

    std::string name{};
    std::string operation{};  ///< For people, such as "Conv".
    Kind kind = Kind::mapped;
    /// It has one output. The shipped designs' constraints expect `Weights`, `Inputs` and `Outputs` in a mapped layer.
    Problem problem{};
    std::vector<Operand> operands{};   ///< One for each tensor of the problem, in its order.
    std::vector<std::string> uncut{};  ///< Dimensions that fusion must not cut, such as the axis of a norm.
    /// It runs this often, each time on values of its own, as the blocks of a transformer do.
    std::int64_t repeats = 1;
    std::string phase{};  ///< The name of one of `Workload::phases`, if there are any.
    /// Vector operations for each word of the output. A mapped layer applies them as it writes the word, and has none
    /// unless given. A streamed one then has as many as join all its operands, and at least one.
    std::optional<double> operations{};
    std::string unit{};  ///< The vector unit that does them; the design's first unless given.
    /// The dimension along which a streamed layer is a softmax. Fusion may cut it, with running statistics.
    std::string softmax{};
    std::optional<Mask> mask{};

    friend bool operator==(const Layer&, const Layer&) = default;
};

/// A node of the model that costs nothing, and why.
struct Skipped {
    std::string name{};
    std::string operation{};
    std::string reason{};
    bool missing = false;  ///< It does have a cost, which the totals lack.

    friend bool operator==(const Skipped&, const Skipped&) = default;
};

/// Prefill or decode of a language model.
struct Phase {
    std::string name{};
    std::int64_t tokens = 0;  ///< That it handles, over the whole batch.

    friend bool operator==(const Phase&, const Phase&) = default;
};

struct LanguageModel {
    std::int64_t parameters = 0;
    std::int64_t kv_bytes_per_token = 0;  ///< At the precision of the model's own config.

    friend bool operator==(const LanguageModel&, const LanguageModel&) = default;
};

/// Sequences whose prompts are read in the phase `prefill`, and which then grow in the phase `decode`.
struct GenerationRequest {
    std::int64_t sequences = 1;
    std::int64_t tokens = 0;  ///< The decode steps of each.

    /// Steps that are priced alike. The repeats of its layers include them, and it lasts until the next span.
    struct Span {
        std::size_t first_layer = 0;
        std::int64_t steps = 1;

        friend bool operator==(const Span&, const Span&) = default;
    };
    std::vector<Span> spans{};

    friend bool operator==(const GenerationRequest&, const GenerationRequest&) = default;
};

struct Workload {
    std::string name{};
    std::vector<Value> values{};
    std::vector<Layer> layers{};  ///< They run in this order, as far as what they read allows.
    std::vector<Skipped> skipped{};
    std::vector<Phase> phases{};
    std::optional<LanguageModel> language_model{};
    std::optional<GenerationRequest> request{};
    std::optional<std::int64_t> batch{};  ///< The inferences in one run of an ONNX model, if they are several.

    friend bool operator==(const Workload&, const Workload&) = default;
};

}  // namespace tilebound
