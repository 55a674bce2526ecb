// Where tensors have zeros, and what the hardware does about them.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "tilebound/error.hpp"

namespace tilebound {

/// The places of a real tensor's nonzeros.
struct Nonzeros {
    std::vector<std::int64_t> shape{};      ///< One size for each rank of the tensor.
    std::vector<std::int64_t> addresses{};  ///< Row-major and ascending, each once.
};

struct Density {
    enum class Kind {
        structured,  ///< Evenly spread, as in 2:4: a tile of n words has n times `share` nonzeros, rounded either way.
        uniform,     ///< That share of the words, anywhere with equal chance.
        banded,      ///< A matrix's words within `band_width` of its diagonal.
        actual,      ///< Those of `nonzeros`.
    };

    Kind kind = Kind::uniform;
    double share = 1;
    std::int64_t band_width = 0;
    std::shared_ptr<const Nonzeros> nonzeros{};
    Place place{};

    friend bool operator==(const Density&, const Density&) = default;
};

struct RankFormat {
    enum class Kind {
        uncompressed,          ///< U: no metadata.
        uncompressed_bitmask,  ///< UB: a bit for each element, and a place for each.
        offset_pairs,          ///< UOP: where each element starts.
        coordinates,           ///< CP: the coordinate of each element that is not empty.
        bitmask,               ///< B: a bit for each element.
        run_length,            ///< RLE: the gap before each element that is not empty.
    };

    Kind kind = Kind::uncompressed;
    /// Of a coordinate, a gap or a mask's bit, and of an offset. The level's `metadata_word_bits` unless given.
    std::optional<std::int64_t> metadata_bits{};
    std::optional<std::int64_t> payload_bits{};
    /// Groups of dimensions whose neighbouring loops this rank takes as one. With any, it takes no other loop.
    std::vector<std::vector<std::string>> flattened{};

    friend bool operator==(const RankFormat&, const RankFormat&) = default;
};

/// How a level stores a tensor. Each loop that moves through the tile takes a rank, and ranks may be left over.
struct Format {
    std::vector<RankFormat> ranks{};  ///< Outermost first.
    bool inner_to_outer = false;      ///< The loops take the innermost ranks, not the outermost.
    Place place{};

    friend bool operator==(const Format&, const Format&) = default;
};

/// A level leaves out an access to `target` when what it would meet of any leader is all zeros.
struct Elimination {
    enum class Kind {
        gating,    ///< Saves its energy.
        skipping,  ///< Saves its time too.
        /// As skipping, and the level's spatial loops give an instance only to what has a nonzero of the leaders.
        skipping_spatial,
    };
    struct Condition {
        std::string target{};
        std::vector<std::string> leaders{};

        friend bool operator==(const Condition&, const Condition&) = default;
    };

    Kind kind = Kind::gating;
    std::vector<Condition> options{};  ///< The one that leaves out most is taken.
    Place place{};

    friend bool operator==(const Elimination&, const Elimination&) = default;
};

/// Picojoules for one access.
struct AccessPrices {
    double read_pj = 0;
    double write_pj = 0;
    double update_pj = 0;

    friend bool operator==(const AccessPrices&, const AccessPrices&) = default;
};

struct LevelSparsity {
    std::map<std::string, Format> formats{};  ///< By tensor.
    std::vector<Elimination> eliminations{};
    double confidence = 1;    ///< The chance with which a compressed tile must fit.
    bool cuts_tiles = false;  ///< It can cut a compressed tile for its children, so their ranks need not be its own.
    std::optional<std::int64_t> metadata_word_bits{};  ///< As few as a rank needs unless given.
    std::optional<std::int64_t>
        metadata_width{};  ///< Bits in an access to metadata. Without it, that lies with the data.
    std::optional<std::int64_t> metadata_capacity{};  ///< Bits; unbounded unless given.
    std::optional<AccessPrices> metadata{};           ///< As for data, bit for bit, unless given.
    AccessPrices gated{};
    AccessPrices skipped{};
    double compress_pj = 0;  ///< For a word that goes up to a compressed tile, and below for one that comes from it.
    double decompress_pj = 0;

    friend bool operator==(const LevelSparsity&, const LevelSparsity&) = default;
};

struct ComputeSparsity {
    bool gating = false;                 ///< Of operations with a zero operand.
    bool skipping = false;               ///< Of those with an operand that its format leaves out.
    std::optional<double> gated_pj{};    ///< Free unless given.
    std::optional<double> skipped_pj{};  ///< Likewise.

    friend bool operator==(const ComputeSparsity&, const ComputeSparsity&) = default;
};

/// With no format, elimination, gating or skipping, densities change nothing.
struct Sparsity {
    std::map<std::string, Density> densities{};     ///< By tensor; dense unless given.
    std::map<std::string, LevelSparsity> levels{};  ///< By level.
    ComputeSparsity compute{};

    friend bool operator==(const Sparsity&, const Sparsity&) = default;
};

}  // namespace tilebound
