#include "input/hardware/dialects.hpp"

#include <fmt/core.h>

namespace tilebound::input {

Lowered read_components(const Fields& architecture, const expr::Scope& variables, Branches branches, Reader& reader) {
    architecture.ignore({"version"});
    const std::vector<Entry> nodes = architecture.all({"nodes"});
    const std::vector<Entry> flat = architecture.all({"storage", "arithmetic"});
    const std::vector<Entry> tree = architecture.all({"subtree", "local"});
    const Node* first = nullptr;
    for (const auto* keys : {&nodes, &flat, &tree}) {
        if (keys->empty()) continue;
        const Node* key = keys->front().key;
        if (first != nullptr) {
            reader.error(key->at, fmt::format("'{}' and '{}' at {} belong to two dialects of an architecture; keep one",
                                              key->text, first->text, first->at.brief()));
            return {};
        }
        first = key;
    }
    if (!nodes.empty()) return read_nodes(architecture, variables, reader);
    if (!flat.empty()) return {read_flat(architecture, variables, reader)};
    return {read_subtrees(architecture, variables, branches, reader)};
}

std::string fan_out_level(std::string_view node) { return fmt::format("inter_{}_spatial", node); }

}  // namespace tilebound::input
