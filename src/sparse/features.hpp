// A design's sparsity with names resolved to indices. Immutable, so threads share one.
#pragma once

#include <deque>
#include <vector>

#include "mapping/design.hpp"
#include "sparse/zeros.hpp"
#include "tilebound/result.hpp"
#include "tilebound/spec.hpp"

namespace tilebound::sparse {

struct RankRule {
    RankFormat format{};
    std::vector<BitSet> flattened{};

    /// It gives no place to an empty element.
    [[nodiscard]] bool compresses() const {
        using Kind = RankFormat::Kind;
        return format.kind == Kind::coordinates || format.kind == Kind::bitmask || format.kind == Kind::run_length;
    }
};

struct TensorFormat {
    std::vector<RankRule> ranks{};  ///< Outermost first.
    bool inner_to_outer = false;
    bool compressed = false;  ///< Some rank is.
    std::string name{};
    Place place{};
};

struct Condition {
    TensorId target = 0;
    BitSet leaders{};
};

struct EliminationRule {
    bool skips = false;
    LevelId level = 0;
    std::vector<Condition> options{};
};

struct LevelFeatures {
    LevelSparsity given{};
    BitSet formatted{};  ///< The tensors that have metadata here.
    PerTensor<TensorFormat> formats{};
    BitSet packed_by{};  ///< The leaders of its skipping in space.
    FanOut mesh{};       ///< As built. The design's own has room for the trips that are skipped.
};

struct Features {
    std::deque<Zeros> zeros;  ///< Of each tensor.
    std::vector<LevelFeatures> levels;
    std::vector<EliminationRule> rules;
    ComputeSparsity compute;
    Counting reported = Counting::exact;  ///< Tiles must also fit as this counting sizes them.
};

/// Whether the hardware makes any use of zeros.
[[nodiscard]] bool is_used(const Sparsity& sparsity);

/// Its `sparse` is set if the sparsity is used. A search counts exactly, so it names the counting of its result, in
/// which its mapping must be legal too. Throws InputError.
[[nodiscard]] Design design_of(const Spec& spec, Counting reported = Counting::exact);

}  // namespace tilebound::sparse
