#include "input/schedule/sparse.hpp"

#include <fmt/core.h>

#include "support/names.hpp"

namespace tilebound::input {
namespace {

class SparseReader {
public:
    SparseReader(const Sparsity& built, const Architecture& architecture, Vocabulary vocabulary, Sparsity& sparsity,
                 Reader& reader)
        : built_(built),
          architecture_(architecture),
          vocabulary_(std::move(vocabulary)),
          sparsity_(sparsity),
          reader_(reader) {}

    void read(const Fields& fields, const std::string& target, Position at) {
        const std::vector<Entry> formats = entries(fields.find({"representation_format"}), reader_);
        const std::vector<Entry> actions = list(fields.find({"action_optimization"}), reader_);
        const std::vector<Entry> computes = list(fields.find({"compute_optimization"}), reader_);
        for (const Entry& item : computes) read_compute(item);
        if (formats.empty() && actions.empty()) return;
        const std::vector<Entry> tensors = list(reader_.open(formats, at).find({"data_spaces"}), reader_);
        if (tensors.empty() && actions.empty()) return;
        if (same_folded(target, architecture_.compute.name))
            return reader_.error(at, target + " computes, so it takes only 'compute_optimization'");
        const auto level = vocabulary_.level(at, target, false);
        if (!level) return;
        const auto attributes = built_.levels.find(*level);
        LevelSparsity& own =
            sparsity_.levels
                .try_emplace(*level, attributes == built_.levels.end() ? LevelSparsity{} : attributes->second)
                .first->second;
        for (const Entry& item : tensors) read_format(item, own);
        for (const Entry& item : actions) read_elimination(item, own);
    }

private:
    std::optional<std::string> choice(const Field& field, std::string_view kind,
                                      const std::vector<std::string>& known) {
        const auto written = name(field, reader_);
        if (!written) return std::nullopt;
        // Timeloop takes these in either case.
        if (const auto index = index_spelt(known, *written)) return known[*index];
        return reader_.resolve(field->value->at, kind, *written, known);
    }

    std::optional<std::string> tensor(const Field& field) {
        const auto written = name(field, reader_);
        return written ? vocabulary_.tensor(field->value->at, *written) : std::nullopt;
    }

    void read_compute(const Entry& item) {
        const auto fields = reader_.open_item(item, "{type: gating}");
        if (!fields) return;
        const auto type = choice(fields->require({"type"}, "this optimization"), "type",
                                 {"gating", "skipping", "gate_on_zero_operand", "skip_on_not_aligned_operands"});
        if (type) (type->starts_with("gat") ? sparsity_.compute.gating : sparsity_.compute.skipping) = true;
    }

    RankFormat read_rank(const Fields& fields) {
        const std::vector<std::string> kinds{"U", "UB", "UOP", "CP", "B", "RLE"};
        const auto kind = choice(fields.require({"format"}, "this rank"), "format", kinds);
        RankFormat rank{static_cast<RankFormat::Kind>(index_spelt(kinds, kind.value_or("U")).value()),
                        integer_from(0, fields.given({"metadata_word_bits"}), reader_),
                        integer_from(0, fields.given({"payload_word_bits"}), reader_)};
        for (const Entry& group : list(fields.find({"flattened_rankIDs"}), reader_)) {
            std::vector<std::string>& dimensions = rank.flattened.emplace_back();
            for (const Entry& one : list(group, reader_)) {
                const auto written = name(one, reader_);
                if (const auto known = written ? vocabulary_.dimension(one.value->at, *written) : std::nullopt)
                    dimensions.push_back(*known);
            }
        }
        return rank;
    }

    void read_format(const Entry& item, LevelSparsity& level) {
        const auto fields = reader_.open_item(item, "{name: Weights, ranks: [{format: UOP}, {format: CP}]}");
        if (!fields) return;
        const auto owner = tensor(fields->require({"name"}, "this format"));
        const Field ranks = fields->require({"ranks"}, "this format");
        Format format{.place = (ranks ? ranks->key->at : fields->at()).place()};
        format.inner_to_outer = choice(fields->given({"rank_application_order"}), "order",
                                       {"inner_to_outer", "outer_to_inner"}) == "inner_to_outer";
        const std::size_t before = reader_.errors();
        for (const Entry& rank : list(ranks, reader_)) {
            if (const auto own = reader_.open_item(rank, "{format: CP}")) format.ranks.push_back(read_rank(*own));
        }
        if (ranks && format.ranks.empty() && reader_.errors() == before)
            reader_.error(ranks->key->at, "a format needs at least one rank");
        if (owner && !level.formats.emplace(*owner, std::move(format)).second)
            reader_.error(fields->at(), fmt::format("this level already has a format for {}", *owner));
    }

    void read_condition(const Fields& fields, Elimination& elimination) {
        const auto target = tensor(fields.require({"target"}, "this condition"));
        const Field leaders = fields.require({"condition_on"}, "this condition");
        const std::size_t before = reader_.errors();
        Elimination::Condition condition{target.value_or(""), names_of(vocabulary_.tensors_in(leaders))};
        if (leaders && is_neutral(*leaders->value) && reader_.errors() == before)
            reader_.error(leaders->key->at, "a condition needs at least one tensor");
        if (target && !condition.leaders.empty()) elimination.options.push_back(std::move(condition));
    }

    void read_elimination(const Entry& item, LevelSparsity& level) {
        const auto fields =
            reader_.open_item(item, "{type: skipping, options: [{target: Inputs, condition_on: [Weights]}]}");
        if (!fields) return;
        const Field type = fields->require({"type"}, "this optimization");
        const auto kind = choice(type, "type", {"gating", "skipping", "skipping_spatial"});
        Elimination elimination{.place = fields->at().place()};
        if (kind == "skipping") elimination.kind = Elimination::Kind::skipping;
        if (kind == "skipping_spatial") elimination.kind = Elimination::Kind::skipping_spatial;
        const std::vector<Entry> options = list(fields->find({"options"}), reader_);
        if (options.empty()) read_condition(*fields, elimination);
        for (const Entry& option : options) {
            if (const auto own = reader_.open_item(option, "{target: Inputs, condition_on: [Weights]}"))
                read_condition(*own, elimination);
        }
        if (!elimination.options.empty()) level.eliminations.push_back(std::move(elimination));
    }

    const Sparsity& built_;
    const Architecture& architecture_;
    Vocabulary vocabulary_;
    Sparsity& sparsity_;
    Reader& reader_;
};

}  // namespace

void read_sparse_optimizations(const std::vector<Entry>& sections, const std::vector<InlineConstraints>& of_nodes,
                               const Sparsity& built, const Architecture& architecture, Vocabulary& vocabulary,
                               Sparsity& sparsity, Reader& reader) {
    sparsity.compute = built.compute;
    const auto reader_of = [&](bool portable) {
        return SparseReader(built, architecture,
                            portable || vocabulary.in_network() ? vocabulary.portable() : vocabulary, sparsity, reader);
    };
    for (const auto& [node, entry] : of_nodes) reader_of(false).read(reader.open(entry), node, entry.key->at);
    for (const Entry& section : sections) {
        const Fields fields = reader.open(section);
        fields.ignore({"version"});
        SparseReader targets = reader_of(boolean(fields.find({"portable"}), reader).value_or(false));
        for (const Entry& item : list(fields.find({"targets"}), reader)) {
            const auto own = reader.open_item(item, "{name: Buffer, action_optimization: [...]}");
            const Field target = own ? own->require({"name", "target"}, "this target") : std::nullopt;
            if (const auto called = name(target, reader)) targets.read(*own, *called, target->value->at);
        }
    }
    // A level with no rule of its own still pays to decompress what it gets.
    if (!sparsity.levels.empty()) sparsity.levels.insert(built.levels.begin(), built.levels.end());
}

}  // namespace tilebound::input
