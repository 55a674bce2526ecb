#include "network/fusion/halos.hpp"

#include <algorithm>
#include <functional>

namespace tilebound::network {
namespace {

/// How far each layer has come.
class RowProgress {
public:
    RowProgress(const SharedAxis& axis, Count step) : axis_(axis), step_(step), rows_(axis.end - axis.first) {}

    [[nodiscard]] Count rows(std::size_t layer) const { return rows_[layer - axis_.first]; }
    [[nodiscard]] Count after_turn(std::size_t layer) const {
        return std::min(axis_.size(layer), rows(layer) + axis_.step(layer, step_));
    }
    [[nodiscard]] bool finished(std::size_t layer) const { return rows(layer) == axis_.size(layer); }
    void take_turn(std::size_t layer) { rows_[layer - axis_.first] = after_turn(layer); }

private:
    const SharedAxis& axis_;
    Count step_;
    std::vector<Count> rows_;
};

}  // namespace

// A layer gets a turn only when a reader asks for its rows, which keeps as few of them live as can be.
std::vector<std::size_t> turns(const SharedAxis& axis, Count step) {
    std::vector<std::size_t> order;
    RowProgress done(axis, step);
    const std::function<void(std::size_t)> run = [&](std::size_t layer) {
        for (const RowWindow& window : axis.windows) {
            if (window.reader != layer) continue;
            const Count needed = window.stride * (done.after_turn(layer) - 1) + window.offset + window.span;
            while (done.rows(window.writer) < std::min(needed, axis.size(window.writer))) run(window.writer);
        }
        done.take_turn(layer);
        order.push_back(layer);
    };
    // The layers that nothing here reads keep pace with each other. Rows that nothing asks for come last.
    const auto urgency = [&](std::size_t layer) {
        return std::pair(std::ranges::count(axis.windows, layer, &RowWindow::writer) > 0,
                         real(done.rows(layer)) / real(axis.size(layer)));
    };
    while (true) {
        std::optional<std::size_t> next;
        for (std::size_t layer = axis.first; layer < axis.end; ++layer) {
            if (!done.finished(layer) && (!next || urgency(layer) < urgency(*next))) next = layer;
        }
        if (!next) return order;
        run(*next);
    }
}

LiveRows live_rows(const SharedAxis& axis, Count step) {
    const std::size_t layers = axis.end - axis.first;
    LiveRows most(layers, std::vector<Count>(layers));
    RowProgress done(axis, step);
    std::vector<Count> oldest(layers);
    for (const std::size_t layer : turns(axis, step)) {
        for (std::size_t i = 0; i < layers; ++i) oldest[i] = done.rows(axis.first + i);
        for (const RowWindow& window : axis.windows) {
            if (done.finished(window.reader)) continue;
            Count& needed = oldest[window.writer - axis.first];
            needed = std::min(needed, std::max<Count>(0, window.stride * done.rows(window.reader) + window.offset));
        }
        done.take_turn(layer);
        for (std::size_t i = 0; i < layers; ++i) {
            Count& rows = most[layer - axis.first][i];
            rows = std::max(rows, done.rows(axis.first + i) - oldest[i]);
        }
    }
    return most;
}

}  // namespace tilebound::network
