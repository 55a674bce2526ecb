// What a level can hold, and how much of it each word takes (rules 1 and 10).
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "support/bit_set.hpp"
#include "support/ids.hpp"
#include "support/units.hpp"

namespace tilebound {

struct Room {
    static constexpr Bits unbounded{std::numeric_limits<double>::infinity()};

    Bits capacity = unbounded;
    Bits own_word;  ///< The unit in which the level's sizes and bandwidths are given.
    Bits block;
    Bits burst;              ///< 0 where the ports move single words.
    PerTensor<Bits> word{};  ///< Of an operand, or of a finished sum.
    std::optional<Bits> stated_sum{};
    /// The tensors that have room for all their words outside `capacity`, as the values between fused layers do.
    BitSet set_aside;
    Count sharers = 1;  ///< The instances among which a set-aside output is divided.
    BitSet formatted;   ///< The tensors whose tiles a sparse format sizes.

    [[nodiscard]] bool bounded() const { return capacity < unbounded; }
    /// What a tile takes of the capacity, at the width of an ordinary word.
    [[nodiscard]] Bits taken(TensorId tensor, Count tile) const {
        return (set_aside | formatted).has(tensor) ? Bits() : Words(tile) * word[tensor];
    }
    /// The width of the widest sums that the level can hand upwards.
    [[nodiscard]] Bits widest(TensorId tensor) const { return std::max(word[tensor], stated_sum.value_or(Bits())); }

    /// The bits for which a word holds the ports, in a row of this many words that is rounded up to bursts.
    [[nodiscard]] Bits in_bursts(Bits width, Count row) const {
        if (row == 0) return width;
        return burst * (std::ceil(Words(row) * width / burst) / real(row));
    }

    /// Rule 9: the whole blocks that one instance's bits of one tensor and action take.
    [[nodiscard]] double accesses(Bits bits) const {
        // This is std::ceil, which without SSE 4.1 is a call. From 2^52 on every double is whole.
        const double blocks = bits / block;
        if (blocks >= 0x1p52) return blocks;
        const auto below = static_cast<double>(static_cast<Count>(blocks));
        return below + static_cast<double>(below < blocks);
    }
};

}  // namespace tilebound
