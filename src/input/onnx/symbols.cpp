#include "input/onnx/symbols.hpp"

#include <fmt/core.h>

#include <charconv>
#include <deque>

#include "expr/expression.hpp"
#include "input/syntax/log.hpp"
#include "support/names.hpp"

namespace tilebound::input::nn {
namespace {

Count number_given(const std::string& name, const std::string& text) {
    if (same_folded(text, "true") || same_folded(text, "false")) return same_folded(text, "true") ? 1 : 0;
    Count size = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), size);
    if (error == std::errc() && end == text.data() + text.size() && size >= 0) return size;
    throw Malformed(fmt::format("-D {}: a size must be a whole number from 0, not {}", name, quote(text)));
}

/// Those of a formula such as `past + sequence`, or else the symbol itself.
std::set<std::string> names_in(const std::string& symbol) {
    std::set<std::string> names;
    try {
        expr::gather_names(expr::parse(symbol), names);
    } catch (const expr::Fault&) {
        return {symbol};
    }
    return names;
}

bool is_one_number(const OnnxTensor& edge) {
    return edge.input && edge.stated &&
           (edge.stated->empty() || (edge.stated->size() == 1 && edge.stated->front().size == 1));
}

}  // namespace

Symbols::Symbols(OnnxGraph& graph, const std::map<std::string, std::string>& defines, std::set<std::string>& used,
                 std::vector<std::string>& warnings) {
    const auto given = [&](const std::string& name) -> std::optional<Count> {
        if (!defines.contains(name)) return std::nullopt;
        used.insert(name);
        return number_given(name, defines.at(name));
    };
    for (auto& [index, edge] : graph.edges) {
        if (const auto number = is_one_number(edge) ? given(edge.name) : std::nullopt) {
            edge.constant = true;
            edge.numbers = {real(*number)};
        }
        for (std::size_t axis = 0; edge.stated && axis < edge.stated->size(); ++axis) {
            auto& [size, symbol] = (*edge.stated)[axis];
            if (!size && symbol.empty() && edge.input) symbol = fmt::format("{}_{}", edge.name, axis);
            if (size || symbol.empty()) continue;
            for (const std::string& name : defines.contains(symbol) ? std::set{symbol} : names_in(symbol)) {
                if (const auto number = given(name)) sizes_[name] = *number;
            }
        }
    }
    bind_batch(graph, warnings);
}

/// A size is the batch if the graph's inputs have it only as their first.
void Symbols::bind_batch(const OnnxGraph& graph, std::vector<std::string>& warnings) {
    std::map<std::string, bool> leads;
    for (const auto& [index, edge] : graph.edges) {
        for (std::size_t axis = 0; edge.input && edge.stated && axis < edge.stated->size(); ++axis) {
            const auto& [size, symbol] = (*edge.stated)[axis];
            if (size || size_of(symbol)) continue;
            for (const std::string& name : names_in(symbol)) leads.try_emplace(name, true).first->second &= axis == 0;
        }
    }
    for (const auto& [symbol, batch] : leads) {
        if (!batch || !sizes_.emplace(symbol, 1).second) continue;
        warnings.push_back(
            fmt::format("the batch size {} is taken as 1; set it with -D {}=SIZE", quote(symbol), symbol));
    }
}

std::optional<Count> Symbols::size_of(const std::string& symbol) const {
    if (sizes_.contains(symbol)) return sizes_.at(symbol);
    std::deque<expr::Value> found;
    try {
        return expr::whole(expr::evaluate(expr::parse(symbol), [&](const std::string& name) -> const expr::Value* {
            return sizes_.contains(name) ? &found.emplace_back(sizes_.at(name)) : nullptr;
        }));
    } catch (const expr::Fault&) {
        return std::nullopt;
    }
}

std::optional<Sizes> Symbols::stated_shape(OnnxTensor& edge) const {
    if (!edge.stated) return std::nullopt;
    Sizes shape;
    for (const auto& [size, symbol] : *edge.stated) {
        if (const auto known = size ? size : size_of(symbol)) {
            shape.push_back(*known);
            continue;
        }
        for (const std::string& name : edge.input ? names_in(symbol) : std::set<std::string>()) {
            if (!sizes_.contains(name)) edge.unbound.insert(name);
        }
    }
    return shape.size() == edge.stated->size() ? std::optional(shape) : std::nullopt;
}

void Symbols::learn(const OnnxTensor& edge) {
    if (!edge.stated || !edge.shape || edge.stated->size() != edge.shape->size()) return;
    for (std::size_t i = 0; i < edge.shape->size(); ++i) {
        if (!(*edge.stated)[i].symbol.empty()) sizes_.emplace((*edge.stated)[i].symbol, (*edge.shape)[i]);
    }
}

}  // namespace tilebound::input::nn
