// A result's figures in Timeloop's terms: innermost level first, and traffic for one instance.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "support/count.hpp"
#include "tilebound/architecture.hpp"
#include "tilebound/result.hpp"
#include "tilebound/sparsity.hpp"

namespace tilebound::report::timeloop {

/// A tensor that the level bypasses has zeros.
struct TensorEntry {
    std::string name{};
    bool kept = false;
    bool output = false;
    Count tile = 0;
    Count partition = 0;  ///< The words of the whole tensor that fall to one instance.
    Count reads = 0;      ///< Like fills and updates, the mean over instances, rounded.
    Count fills = 0;
    Count updates = 0;
    double energy_pj = 0;  ///< Of all instances.
    double multicast = 0;
    // Of a sparse run, with counts that are means too:
    SparseTensorResult sparse{};
    AccessCounts dense{};
    std::string distribution{};

    [[nodiscard]] double accesses() const;
    [[nodiscard]] double pj_per_access(Count instances) const;
};

/// Points into the architecture and the result that it was made from.
struct LevelEntry {
    const Level* built = nullptr;
    const LevelResult* used = nullptr;
    const LevelMapping* loops = nullptr;
    Count mesh_x = 1;
    Count clusters = 1;  ///< In use.
    Count cycles = 0;    ///< That the run would take if only this level could hold it up.
    std::string network{};
    std::optional<LevelSparsity> sparsity{};  ///< Every level of a sparse run has it.
    std::vector<TensorEntry> tensors{};       ///< Every tensor, in the problem's order.

    [[nodiscard]] double wires_pj() const { return used->wires_pj.value_or(0); }
    /// Words read, filled and updated at all instances, gated and skipped ones included.
    [[nodiscard]] double accesses() const;
};

struct Ledger {
    std::vector<LevelEntry> levels{};
    Count compute_mesh_x = 1;
};

/// The result must hold a mapping. Throws InputError if it is not of this architecture.
[[nodiscard]] Ledger ledger_of(const Architecture& architecture, const Sparsity& sparsity, const Result& result);

}  // namespace tilebound::report::timeloop
