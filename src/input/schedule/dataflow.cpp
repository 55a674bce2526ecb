#include "input/schedule/dataflow.hpp"

#include <algorithm>
#include <array>
#include <utility>

#include "arch/mesh.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

/// Each letter is a dimension of a convolution.
struct Dataflow {
    std::string_view name;
    std::string_view across;  ///< What the array's outer axis may take.
    std::string_view down;    ///< And its inner one.
    std::string_view stays;   ///< The tensor that the level beside the MACs keeps.
    std::string_view inner;   ///< That level's innermost loops.
};

// After the taxonomy of Chen, Emer and Sze, ISCA 2016.
constexpr std::array dataflows{Dataflow{"weight_stationary", "MG", "CRS", "Weights", "PQN"},
                               Dataflow{"output_stationary", "MG", "NPQ", "Outputs", "RSC"},
                               Dataflow{"row_stationary", "QMG", "SCMG", "Weights", "R"}};

class SectionWriter {
public:
    SectionWriter(Position at, Reader& reader) : at_(at), reader_(reader) {}

    void add(std::initializer_list<std::pair<std::string, std::string>> directive) {
        Node map{Node::Kind::map, at_};
        for (const auto& [key, value] : directive) map.entries.push_back({scalar(key), scalar(value)});
        targets_.items.push_back(&reader_.keep(std::move(map)));
    }

    void allow(const std::string& level, const std::string& allowed, const char* axis = nullptr) {
        std::string factors;
        for (const char dimension : std::string_view("NGMCPQRS")) {
            if (allowed.find(dimension) == std::string::npos) factors += {dimension, '=', '1', ' '};
        }
        if (axis == nullptr) return add({{"target", level}, {"type", "spatial"}, {"factors", factors}});
        add({{"target", level}, {"type", "spatial"}, {"axis", axis}, {"factors", factors}});
    }

    Entry section() {
        const std::vector<Entry> keys{{scalar("portable"), scalar("true")},
                                      {scalar("targets"), &reader_.keep(targets_)}};
        return {scalar("dataflow"), &reader_.keep({.kind = Node::Kind::map, .at = at_, .entries = keys})};
    }

private:
    const Node* scalar(const std::string& text) { return &reader_.keep({Node::Kind::scalar, at_, text}); }

    Position at_;
    Reader& reader_;
    Node targets_{Node::Kind::list, at_};
};

}  // namespace

Field dataflow_constraints(Entry dataflow, const Architecture& architecture, Reader& reader) {
    auto written = name(dataflow, reader);
    if (!written || reader.errors() > 0) return std::nullopt;
    std::ranges::replace(*written, ' ', '_');
    std::vector<std::string> names{"free"};
    for (const Dataflow& each : dataflows) names.emplace_back(each.name);
    const auto found = index_spelt(names, *written);
    if (!found) reader.error(dataflow.value->at, unknown_name("dataflow", *written, names));
    if (found.value_or(0) == 0) return std::nullopt;
    const Dataflow& chosen = dataflows.at(found.value_or(1) - 1);
    const std::string across(chosen.across);
    const std::string down(chosen.down);

    // The array is the two innermost axes. Any further ones, such as of cores, stay free.
    SectionWriter out(dataflow.value->at, reader);
    const std::vector<FanOut> fans = fan_outs(architecture);
    std::vector<std::size_t> fanning;
    for (std::size_t level = fans.size(); level-- > 0;) {
        if (fans[level].x * fans[level].y > 1) fanning.push_back(level);
    }
    const auto name_at = [&](std::size_t i) { return architecture.levels[fanning[i]].name; };
    if (!fanning.empty() && fans[fanning[0]].x > 1 && fans[fanning[0]].y > 1) {
        out.allow(name_at(0), across, "X");
        out.allow(name_at(0), down, "Y");
    } else if (fanning.size() == 1) {
        out.allow(name_at(0), across + down);
    } else if (!fanning.empty()) {
        out.allow(name_at(0), down);
        out.allow(name_at(1), across);
    }
    const auto innermost = std::find_if(architecture.levels.rbegin(), architecture.levels.rend(),
                                        [](const Level& level) { return level.capacity != 0; });
    if (innermost != architecture.levels.rend()) {
        out.add({{"target", innermost->name}, {"type", "bypass"}, {"keep", std::string(chosen.stays)}});
        out.add({{"target", innermost->name}, {"type", "temporal"}, {"permutation", std::string(chosen.inner)}});
    }
    return out.section();
}

}  // namespace tilebound::input
