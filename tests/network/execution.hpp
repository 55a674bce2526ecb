// Executes a network's schedule operation by operation. It reads only the public mapping and the workload, but for
// which dimension of each layer a loop runs over, and for the order of the turns along a window.
#pragma once

#include <cmath>
#include <functional>
#include <set>

#include "network/fusion/halos.hpp"
#include "network/models.hpp"

namespace tilebound::testing {

class Execution {
public:
    using Point = std::vector<Count>;
    using Word = std::pair<std::size_t, Point>;

    /// The operations of one layer from `low` up to `high`.
    struct Turn {
        std::size_t layer = 0;
        Point low{};
        Point high{};
    };

    /// The schedule has one group, of all the layers.
    Execution(const Workload& workload, const TiledLayers& tiled) : graph_(workload), tiled_(tiled) {
        for (const SharedLoop& loop : tiled.loops) {
            const std::size_t last = index_named(workload.layers, loop.last).value();
            for (const auto& axis : shared_axes(graph_, index_named(workload.layers, loop.first).value(), last + 1)) {
                if (workload.layers[last].problem.dimensions[axis.dimensions.back()].name == loop.dimension)
                    axes_.push_back(axis);
            }
        }
        std::vector<Turn> whole;
        for (const Layer& layer : workload.layers) {
            whole.push_back({whole.size(), Point(layer.problem.dimensions.size())});
            for (const Dimension& dimension : layer.problem.dimensions) whole.back().high.push_back(dimension.size);
        }
        body(whole, 0, whole.size(), 0);
    }

    [[nodiscard]] const std::vector<Turn>& turns() const { return turns_; }
    /// The words of a held value that came down and that went up.
    [[nodiscard]] Count loaded(std::size_t value) const { return loaded_.contains(value) ? loaded_.at(value) : 0; }
    [[nodiscard]] Count stored(std::size_t value) const { return stored_.contains(value) ? stored_.at(value) : 0; }
    /// The most that a held value had in the level at once.
    [[nodiscard]] Count most_held(std::size_t value) const { return most_held_.at(value); }

    static void each_point(const Turn& turn, const std::function<void(const Point&)>& visit) {
        for (Point point = turn.low;;) {
            visit(point);
            std::size_t d = 0;
            for (; d < point.size() && ++point[d] == turn.high[d]; ++d) point[d] = turn.low[d];
            if (d == point.size()) return;
        }
    }

    [[nodiscard]] static bool is_seen(const Layer& layer, const Point& point) {
        if (!layer.mask) return true;
        const auto along = [&](const std::string& name) {
            return point[index_named(layer.problem.dimensions, name).value()];
        };
        const Count age =
            along(layer.mask->queries) / layer.mask->rows_per_query + layer.mask->past - along(layer.mask->keys);
        return age >= 0 && age < layer.mask->window.value_or(max_count);
    }

    /// Nothing for padding.
    [[nodiscard]] std::optional<Word> word(network::Use use, const Point& point) const {
        const Operand& operand = graph_.operand(use);
        Word word{operand.value, {}};
        for (std::size_t r = 0; r < operand.axes.size(); ++r) {
            Count index = operand.axes[r].offset;
            for (const Term& term : graph_.tensor(use).ranks[r])
                index += term.coefficient *
                         point[index_named(graph_.layer(use.layer).problem.dimensions, term.dimension).value()];
            if (index < 0 || index >= graph_.value(operand.value).shape[r]) return std::nullopt;
            word.second.push_back(index);
        }
        return word;
    }

    [[nodiscard]] bool runs_each_seen_operation_once() const {
        std::set<Word> done;
        bool once = true;
        for (const Turn& turn : turns_)
            each_point(turn, [&](const Point& point) { once = done.emplace(turn.layer, point).second && once; });
        for (std::size_t at = 0; at < graph_.size(); ++at) {
            Turn all{at, Point(graph_.layer(at).problem.dimensions.size())};
            for (const Dimension& dimension : graph_.layer(at).problem.dimensions) all.high.push_back(dimension.size);
            each_point(all, [&](const Point& point) {
                once = once && (done.contains({at, point}) || !is_seen(graph_.layer(at), point));
            });
        }
        return once;
    }

    [[nodiscard]] bool reads_only_finished_words() const {
        return std::ranges::all_of(reads_, [&](const auto& read) {
            const auto written = writes_.find(read.first);
            return written == writes_.end() ? !graph_.writer(read.first.first) || !needed_.contains(read.first)
                                            : written->second.last < read.second.first;
        });
    }

    /// The most words of a value between layers that are live in any turn.
    [[nodiscard]] Count most_live(std::size_t value) const {
        std::vector<Count> live(turns_.size());
        for (const auto& [word, written] : writes_) {
            const std::size_t last = reads_.contains(word) ? reads_.at(word).last : written.last;
            for (std::size_t turn = written.first; word.first == value && turn <= last; ++turn) ++live[turn];
        }
        return std::ranges::max(live);
    }

private:
    struct TurnSpan {
        std::size_t first = 0;
        std::size_t last = 0;
    };

    void body(const std::vector<Turn>& tiles, std::size_t first, std::size_t end, std::size_t depth) {
        const std::size_t turns_before = turns_.size();
        for (std::size_t at = first; at < end;) {
            if (depth < axes_.size() && axes_[depth].passes(at)) {
                loop(tiles, depth);
                at = axes_[depth].end;
            } else {
                run(tiles[at++]);
            }
        }
        for (const auto& [name, held_at] : tiled_.held) {
            if (std::cmp_equal(held_at, depth))
                hold(index_named(graph_.workload().values, name).value(), tiles, turns_before);
        }
    }

    void loop(std::vector<Turn> tiles, std::size_t depth) {
        const network::SharedAxis& axis = axes_[depth];
        const auto advance = [&](std::size_t at) {
            Turn& tile = tiles[at];
            tile.low[axis.dimension(at)] = tile.high[axis.dimension(at)];
            tile.high[axis.dimension(at)] =
                std::min(axis.size(at), tile.low[axis.dimension(at)] + axis.step(at, tiled_.loops[depth].step));
        };
        for (std::size_t at = axis.first; at < axis.end; ++at) tiles[at].high[axis.dimension(at)] = 0;
        if (!axis.aligned) {
            for (const std::size_t at : network::turns(axis, tiled_.loops[depth].step)) {
                advance(at);
                run(tiles[at]);
            }
            return;
        }
        while (tiles[axis.first].high[axis.dimensions.front()] < axis.sizes.front()) {
            for (std::size_t at = axis.first; at < axis.end; ++at) advance(at);
            body(tiles, axis.first, axis.end, depth + 1);
        }
    }

    void run(const Turn& turn) {
        const Layer& layer = graph_.layer(turn.layer);
        const auto is_cut = [&](const std::string& name) {
            return std::ranges::any_of(axes_, [&](const auto& axis) {
                return axis.passes(turn.layer) && layer.problem.dimensions[axis.dimension(turn.layer)].name == name;
            });
        };
        bool wanted = !layer.mask || !is_cut(layer.mask->queries) || !is_cut(layer.mask->keys);
        each_point(turn, [&](const Point& point) { wanted = wanted || is_seen(layer, point); });
        if (!wanted) return;
        for (std::size_t t = 0; t < layer.operands.size(); ++t) {
            auto& touched = layer.problem.tensors[t].output ? writes_ : reads_;
            each_point(turn, [&](const Point& point) {
                const auto one = word({turn.layer, t}, point);
                if (one) touched.try_emplace(*one, TurnSpan{turns_.size()}).first->second.last = turns_.size();
                if (one && is_seen(layer, point)) needed_.insert(*one);
            });
        }
        turns_.push_back(turn);
    }

    /// A held value moves as the whole tile of its layers, if any of them ran.
    void hold(std::size_t value, const std::vector<Turn>& tiles, std::size_t turns_before) {
        if (turns_.size() == turns_before) return;
        std::set<Word> words;
        for (const network::Use use : graph_.uses(value)) {
            each_point(tiles[use.layer], [&](const Point& point) {
                if (const auto one = word(use, point)) words.insert(*one);
            });
        }
        most_held_[value] = std::max(most_held_[value], std::ssize(words));
        for (const Word& one : words) {
            const bool written = graph_.writer(value).has_value();
            if (!written || !outside_.insert(one).second) ++loaded_[value];
            if (written) ++stored_[value];
        }
    }

    network::Graph graph_;
    const TiledLayers& tiled_;
    std::vector<network::SharedAxis> axes_;
    std::vector<Turn> turns_;
    std::map<Word, TurnSpan> writes_;
    std::map<Word, TurnSpan> reads_;
    std::set<Word> needed_;  ///< By an operation that is not masked.
    std::set<Word> outside_;
    std::map<std::size_t, Count> loaded_;
    std::map<std::size_t, Count> stored_;
    std::map<std::size_t, Count> most_held_;
};

}  // namespace tilebound::testing
