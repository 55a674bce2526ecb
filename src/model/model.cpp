#include "model/model.hpp"

#include "count/timeloop.hpp"
#include "mapping/capacity.hpp"
#include "sparse/counter.hpp"

namespace tilebound {

Model::Model(const Design& design, bool forwarding, Counting counting)
    : design_(design),
      counting_(counting),
      forwarding_(forwarding),
      pricer_(design, counting),
      tiling_(design),
      transfers_(design),
      even_(design, forwarding),
      uneven_(design),
      tiles_(design) {
    transfers_.operations = design.operations;
    if (!design.sparse) return;
    sparse_ = std::make_unique<sparse::SparseCounter>(design, tiling_, counting);
    if (counting == Counting::exact && design.sparse->reported != counting)
        reported_ = std::make_unique<sparse::SparseCounter>(design, tiling_, design.sparse->reported);
}

Model::~Model() = default;

bool Model::count(const Nest& nest) {
    if (!tiling_.assign(nest)) return false;
    std::ranges::copy(nest.kept, transfers_.kept.begin());
    if (tiling_.cut().empty()) {
        even_.count(tiling_, transfers_);
        if (counting_ == Counting::timeloop) recount_as_timeloop(design_, tiling_, forwarding_, transfers_);
    } else {
        uneven_.count(tiling_, transfers_);
    }
    if (pricer_.time().depends_on_tiles()) tiles_.count_streams(tiling_, uneven_.edges(), transfers_);
    if (!design_.bursty.empty()) tiles_.count_rows(tiling_, transfers_);
    // Timeloop takes an unfinished sum for an ordinary word.
    if (counting_ == Counting::exact && !design_.widened.empty()) design_.widen(nest.kept, transfers_.sum_bits);
    return true;
}

Bits Model::room_taken(LevelId level) const {
    return sparse_ ? sparse_->data_bits(level, &transfers_) : unformatted_room(level);
}

Bits Model::unformatted_room(LevelId level) const {
    Bits taken;
    for (const TensorId t : tiling_.kept(level)) {
        const Count tile = tiling_.tile(level, t);
        taken += design_.room[level].taken(t, tile);
        if (design_.widened.has(t) && transfers_.holds_unfinished(level, t))
            taken += design_.widening(level, t, tile, transfers_.sum_bits[level][t]);
    }
    return taken;
}

bool Model::sums_fit() const {
    for (const TensorId t : design_.widened) {
        for (LevelId level = 0; level < design_.levels; ++level) {
            const Room& room = design_.room[level];
            const bool wider = tiling_.kept(level).has(t) && transfers_.sum_bits[level][t] > room.word[t];
            if (wider && room.bounded() && unformatted_room(level) > room.capacity) return false;
        }
    }
    return true;
}

double Model::lay_out(const Nest& nest, std::vector<Diagnostic>* faults) {
    const double misfit = sparse_->lay_out(nest, &transfers_, faults);
    return misfit + (reported_ ? reported_->lay_out(nest, nullptr, misfit > 0 ? nullptr : faults) : 0);
}

std::optional<Cost> Model::cost(const Nest& nest) {
    if (!count(nest) || !sums_fit()) return std::nullopt;
    if (sparse_) {
        if (lay_out(nest) > 0) return std::nullopt;
        sparse_->count(nest, transfers_);
    }
    return pricer_.cost(transfers_);
}

std::optional<double> Model::misfit(const Nest& nest) {
    if (!count(nest) || !sums_fit()) return std::nullopt;
    return sparse_ ? lay_out(nest) : 0;
}

double Model::accesses_above(LevelId level) const {
    double words = 0;
    for (std::size_t i = 0; i < transfers_.size(); ++i) {
        const InstanceClass& alike = transfers_[i];
        if (alike.level >= level) continue;
        for (const TensorId t : tiling_.kept(alike.level)) {
            const Transfer& dense = alike.traffic[t];
            const ByAction<double> moved = sparse_
                                               ? transfers_.sparse.of_class[i][t].words
                                               : ByAction<double>{real(dense.reads.count()), real(dense.fills.count()),
                                                                  real(dense.updates.count())};
            words += (moved.reads + moved.fills + moved.updates) * real(alike.instances);
        }
    }
    return words;
}

void Model::add_tiles(LevelId level, LevelResult& result) const {
    const Room& room = design_.room[level];
    if (room.bounded() && !result.tensors.empty()) result.occupancy = room_taken(level) / room.capacity;
    auto tensor = result.tensors.begin();
    for (const TensorId t : tiling_.kept(level)) {
        LevelId child = level + 1;
        while (child < design_.levels && !tiling_.kept(child).has(t)) ++child;
        Words delivered(design_.operations);
        if (child < design_.levels) {
            const Transfer below = transfers_.total(child, t);
            delivered = below.taken - below.forwarded;
        }
        const Transfer total = transfers_.total(level, t);
        const bool wide = design_.shapes[t].output && transfers_.holds_unfinished(level, t);
        tensor->tile = tiling_.tile(level, t);
        tensor->bits.tile = (Words(tensor->tile) * (wide ? transfers_.sum_bits[level][t] : room.word[t])).count();
        tensor++->reuse = {total.served / total.taken, delivered / total.served, total.forwarded.count()};
    }
}

Result Model::result(const Nest& nest) {
    if (!count(nest)) throw InternalError("a mapping that does not fit reached the model");
    std::vector<Diagnostic> warnings;
    if (sparse_) {
        if (sparse_->lay_out(nest, nullptr, &warnings) > 0) throw MappingError(std::move(warnings));
        static_cast<void>(sparse_->lay_out(nest, &transfers_, &warnings));
        sparse_->count(nest, transfers_);
    }
    Result result = pricer_.result(transfers_);
    result.mapping = named(design_, nest);
    std::vector<BitSet> unfinished(design_.levels);
    for (LevelId level = 0; level < design_.levels; ++level) {
        add_tiles(level, result.levels[level]);
        for (const TensorId t : tiling_.kept(level) & design_.widened) {
            if (counting_ == Counting::exact && transfers_.holds_unfinished(level, t)) unfinished[level].add(t);
        }
    }
    if (sparse_) sparse_->describe(transfers_, result);
    for (std::string& overflow : overflows_by_sums(design_, nest, unfinished))
        warnings.push_back({.message = std::move(overflow)});
    for (Diagnostic& warning : warnings) warning.severity = Severity::warning;
    result.warnings = std::move(warnings);
    return result;
}

}  // namespace tilebound
