// Every rate gets the least factor that any mapping can give it. A tile is never less likely to have a nonzero than one
// word is, so that factor is a product of densities.
#include "sparse/stand_in.hpp"

#include <algorithm>

namespace tilebound::sparse {
namespace {

/// The tensors whose zeros may spare an access its energy, and its time too.
struct Leaders {
    BitSet gating{};
    BitSet skipping{};

    [[nodiscard]] BitSet all() const { return gating | skipping; }
    void add(const EliminationRule& rule, BitSet more) {
        BitSet& kind = rule.skips ? skipping : gating;
        kind = kind | more;
    }
};

class StandInMaker {
public:
    StandInMaker(const Design& design, const std::vector<BitSet>& must_keep)
        : design_(design), features_(*design.sparse), must_keep_(must_keep), made_{design, {}} {}

    StandIn run() && {
        made_.design.sparse = nullptr;
        made_.design.least_prices.resize(design_.levels);
        made_.least_shares.assign(design_.levels, 1);
        for (LevelId level = 0; level < design_.levels; ++level) {
            for (TensorId t = 0; t < design_.tensors; ++t) thin(level, t);
        }
        thin_operations();
        thin_leakage();
        return std::move(made_);
    }

private:
    [[nodiscard]] double all_nonzero(BitSet tensors) const {
        // This covers the error of rounding.
        double share = 1 - 1e-12;
        for (const TensorId t : tensors) share *= features_.zeros[t].share();
        return share;
    }

    /// The first level below this one that always keeps the tensor, or else the compute units.
    [[nodiscard]] int next_keeper(int level, TensorId t) const {
        while (++level < design_.levels && !must_keep_[level].has(t)) {
        }
        return level;
    }

    /// Of the rules of the levels above `end`.
    [[nodiscard]] Leaders leaders_of(TensorId t, int end) const {
        Leaders found;
        for (const EliminationRule& rule : features_.rules) {
            for (const Condition& option : rule.options) {
                if (option.target == t && rule.level < end) found.add(rule, option.leaders);
            }
        }
        return found;
    }

    /// For each word of the dense tile. It is known only where the innermost rank always has single words.
    [[nodiscard]] double least_metadata_bits(LevelId level, TensorId t) const {
        const LevelFeatures& own = features_.levels[level];
        const TensorFormat& format = own.formats[t];
        if (!own.formatted.has(t) || design_.widened.has(t) || !format.inner_to_outer ||
            !format.ranks.back().flattened.empty() ||
            (format.compressed && !own.given.cuts_tiles && level + 1 < design_.levels))
            return 0;
        const RankFormat& rank = format.ranks.back().format;
        if (rank.kind == RankFormat::Kind::bitmask || rank.kind == RankFormat::Kind::uncompressed_bitmask)
            return real(rank.metadata_bits.value_or(1));
        if (!format.ranks.back().compresses()) return 0;
        return real(rank.metadata_bits.value_or(own.given.metadata_word_bits.value_or(1))) * features_.zeros[t].share();
    }

    /// A narrower word stands for the least room of a compressed tile. Returns by how much it is narrower.
    double narrow(LevelId level, TensorId t, double metadata_bits) {
        const LevelFeatures& own = features_.levels[level];
        Room& room = made_.design.room[level];
        const Zeros& zeros = features_.zeros[t];
        if (!own.formatted.has(t) || !room.bounded() || design_.shapes[t].output || design_.bursty.has(level) ||
            design_.wired.has(level) || own.given.confidence < 1 || !zeros.is_even() || zeros.share() == 0)
            return 1;
        const double share =
            std::min(1.0, all_nonzero(BitSet::only(t)) +
                              (own.given.metadata_width ? 0 : Bits(metadata_bits) / room.word[t]) * all_nonzero({}));
        room.formatted.remove(t);
        room.word[t] = room.word[t] * share;
        return share;
    }

    void thin(LevelId level, TensorId t) {
        const LevelFeatures& own = features_.levels[level];
        const Room& room = design_.room[level];
        const BitSet formatted = own.formatted & BitSet::only(t);
        const Leaders above = leaders_of(t, level);
        const Leaders here = leaders_of(t, next_keeper(level, t));
        const double present = all_nonzero(formatted);
        const double filled = all_nonzero(above.all() - formatted);
        const double served = all_nonzero(here.all() - formatted);
        const double metadata_bits = least_metadata_bits(level, t);
        const double metadata = Bits(metadata_bits) / room.word[t];
        const double narrower = narrow(level, t, metadata_bits);

        Level& given = made_.design.architecture.levels[level];
        const AccessPrices data{given.prices.read_pj, given.prices.write_pj,
                                given.prices.update_pj.value_or(given.prices.write_pj)};
        const bool own_store = own.given.metadata && own.given.metadata_width;
        const double metadata_accesses =
            own_store ? metadata * room.block.count() / real(*own.given.metadata_width) : metadata;
        const auto least = [&](double AccessPrices::*action, double actual) {
            // What the level itself leaves out still costs at least this.
            double left_out = data.*action;
            if (!here.gating.empty()) left_out = std::min(left_out, own.given.gated.*action);
            if (!here.skipping.empty()) left_out = std::min(left_out, own.given.skipped.*action);
            return (present * (actual * data.*action + (filled - actual) * left_out) +
                    actual * metadata_accesses * own.given.metadata.value_or(data).*action) /
                   narrower;
        };
        made_.design.least_prices[level][t] = {least(&AccessPrices::read_pj, served),
                                               least(&AccessPrices::write_pj, filled),
                                               least(&AccessPrices::update_pj, served)};
        const double padded_metadata = design_.bursty.has(level) ? 0 : metadata;
        given.tensor_rules[design_.problem.tensors[t].name].bandwidth_scale *=
            (present + padded_metadata) * all_nonzero(here.skipping - formatted) / narrower;
        made_.least_shares[level] = std::min(made_.least_shares[level], present * served);
    }

    /// A trip that is skipped in space takes no instance, which then does not leak.
    void thin_leakage() {
        Architecture& architecture = made_.design.architecture;
        double share = 1;
        for (LevelId level = 0; level < design_.levels; ++level) {
            architecture.levels[level].prices.leak_pj *= share;
            if (const BitSet leaders = features_.levels[level].packed_by; !leaders.empty())
                share *= all_nonzero(leaders);
        }
        architecture.compute.leak_pj *= share;
    }

    void thin_operations() {
        constexpr double fewest_steps = 1e-9;
        Leaders leaders;
        BitSet inputs;
        BitSet formatted;  // Perhaps, at their innermost keepers.
        for (TensorId t = 0; t < design_.tensors; ++t) {
            if (design_.shapes[t].output) continue;
            inputs.add(t);
            const Leaders own = leaders_of(t, design_.levels);
            leaders = {leaders.gating | own.gating, leaders.skipping | own.skipping};
            for (LevelId level = 0; level < design_.levels; ++level) {
                if (features_.levels[level].formatted.has(t) && next_keeper(level, t) == design_.levels)
                    formatted.add(t);
            }
        }
        if (features_.compute.skipping || formatted == inputs) leaders.skipping = leaders.skipping | formatted;
        const double reached = all_nonzero(leaders.all());
        const double actual = features_.compute.gating ? all_nonzero(leaders.all() | inputs) : reached;
        Compute& compute = made_.design.architecture.compute;
        const double gated_pj = std::min(compute.compute_pj, features_.compute.gated_pj.value_or(0));
        compute.compute_pj = actual * compute.compute_pj + (reached - actual) * gated_pj;
        if (!leaders.skipping.empty()) compute.rate /= std::max(all_nonzero(leaders.skipping), fewest_steps);
    }

    const Design& design_;
    const Features& features_;
    const std::vector<BitSet>& must_keep_;
    StandIn made_;
};

}  // namespace

StandIn stand_in_for(const Design& design, const std::vector<BitSet>& must_keep) {
    return StandInMaker(design, must_keep).run();
}

}  // namespace tilebound::sparse
