// The dialects of `architecture`, each lowered to components, outermost first.
#pragma once

#include <string>
#include <vector>

#include "input/hardware/component.hpp"

namespace tilebound::input {

/// The `constraints` of a version 0.4 node, or a part of them: a map from types to directives.
struct InlineConstraints {
    std::string level;
    Entry entry;
};

/// The branches of a `!Parallel` node, as the names of each one's levels.
struct Parallel {
    std::vector<std::vector<std::string>> branches{};
    Position at{};
};

/// What the nodes of version 0.4 imply for mappings.
struct NodeRules {
    std::vector<Parallel> parallels{};
    std::vector<std::pair<std::string, Position>> fan_outs{};  ///< The levels that `spatial` stands for.
    std::vector<std::string> without_level{};                  ///< Nodes that a directive may name to no effect.
    bool given = false;                                        ///< Whether the architecture is in this dialect.
};

struct Lowered {
    std::vector<Component> components{};
    std::vector<InlineConstraints> constraints{};
    NodeRules rules{};
    std::vector<InlineConstraints> sparse{};  ///< The `sparse_optimizations` of nodes.
};

/// A hierarchy of levels is a chain, while prices alone can be found for any tree.
enum class Branches { refused, allowed };

/// In whichever dialect the section's keys belong to.
[[nodiscard]] Lowered read_components(const Fields& architecture, const expr::Scope& variables, Branches branches,
                                      Reader& reader);

/// `subtree` and `local`: versions 0.2 and 0.3, and the front end's processed files.
[[nodiscard]] std::vector<Component> read_subtrees(const Fields& architecture, const expr::Scope& variables,
                                                   Branches branches, Reader& reader);
/// `arithmetic` and `storage`.
[[nodiscard]] std::vector<Component> read_flat(const Fields& architecture, const expr::Scope& variables,
                                               Reader& reader);
/// `nodes`: version 0.4.
[[nodiscard]] Lowered read_nodes(const Fields& architecture, const expr::Scope& variables, Reader& reader);

/// The name of the level that stands for the `spatial` of a node.
[[nodiscard]] std::string fan_out_level(std::string_view node);

}  // namespace tilebound::input
