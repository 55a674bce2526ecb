// A workload that has been checked, with its layers in the order in which they run.
#pragma once

#include <optional>
#include <vector>

#include "problem/geometry.hpp"
#include "support/count.hpp"
#include "tilebound/workload.hpp"

namespace tilebound::network {

/// One tensor of one layer. Layers are numbered in the order in which they run.
struct Use {
    std::size_t layer = 0;
    std::size_t tensor = 0;
};

/// It keeps a reference to the workload.
class Graph {
public:
    /// Throws InputError for a malformed workload.
    explicit Graph(const Workload& workload);

    [[nodiscard]] const Workload& workload() const { return workload_; }
    [[nodiscard]] std::size_t size() const { return layers_.size(); }
    [[nodiscard]] const Layer& layer(std::size_t at) const { return *layers_[at]; }
    [[nodiscard]] const Value& value(std::size_t index) const { return workload_.values[index]; }

    [[nodiscard]] const Operand& operand(Use use) const { return layer(use.layer).operands[use.tensor]; }
    [[nodiscard]] const Tensor& tensor(Use use) const { return layer(use.layer).problem.tensors[use.tensor]; }
    [[nodiscard]] Use output(std::size_t at) const;

    [[nodiscard]] const std::optional<Use>& writer(std::size_t value) const { return writers_[value]; }
    /// In the order in which they run.
    [[nodiscard]] const std::vector<Use>& readers(std::size_t value) const { return readers_[value]; }
    /// Whether several repeats read the same words of it.
    [[nodiscard]] bool is_steady(std::size_t index) const {
        return value(index).steady && !writer(index) && !uses(index).empty() &&
               layer(uses(index).front().layer).repeats > 1;
    }
    /// The writer, and then the readers.
    [[nodiscard]] const std::vector<Use>& uses(std::size_t value) const { return uses_[value]; }

private:
    const Workload& workload_;
    std::vector<const Layer*> layers_;
    std::vector<std::optional<Use>> writers_;
    std::vector<std::vector<Use>> readers_;
    std::vector<std::vector<Use>> uses_;
};

[[nodiscard]] Count words(const Value& value);

/// The room that so many words take, rounded up. It stops at `max_count`.
[[nodiscard]] Count whole_bits(Count words, double each);

}  // namespace tilebound::network
