#include "input/syntax/loop_nest.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <optional>
#include <sstream>
#include <utility>

#include "input/syntax/values.hpp"

namespace tilebound::input {
namespace {

struct Heading {
    std::string level{};
    std::vector<std::string> kept{};
};

/// `Buffer [ Inputs:9 (9) Outputs:4 (4) ]`. Older releases print one size for each tensor.
std::optional<Heading> heading_in(std::string_view line) {
    const std::size_t open = line.find(" [ ");
    if (open == std::string_view::npos || !line.ends_with(" ]") || line.find_first_of(":#") < open) return std::nullopt;
    Heading heading{std::string(line.substr(0, open))};
    std::istringstream words(std::string(line.substr(open + 2, line.size() - open - 3)));
    for (std::string word; words >> word;) {
        if (!word.starts_with('(')) heading.kept.push_back(word.substr(0, word.rfind(':')));
    }
    return heading;
}

class LoopNestParser {
public:
    LoopNestParser(const Source& source, Store& store) : at_{&source}, store_(store) {}

    const Node& parse() {
        const Position start = at_;
        std::string_view rest = at_.source->text();
        while (!rest.empty()) {
            const std::size_t end = std::min(rest.find('\n'), rest.size());
            const std::size_t margin = std::min(rest.find_first_not_of("| \t"), end);
            at_.offset = at_.source->text().size() - rest.size() + margin;
            read(trimmed(rest.substr(margin, end - margin)));
            rest.remove_prefix(std::min(end + 1, rest.size()));
        }
        end_level();
        at_ = start;
        return *made({.kind = Node::Kind::map, .entries = {{text("mapping"), list_of(directives_)}}});
    }

private:
    using Items = std::vector<const Node*>;

    /// Innermost first.
    struct Loops {
        Items dimensions{};
        Items factors{};
    };

    /// In the order of a level's lines.
    enum Axis : std::size_t { time, y, x };

    [[noreturn]] void fail(const std::string& why) const { throw InputError(why, at_.place()); }

    const Node* made(Node node) {
        node.at = at_;
        return &store_.nodes.emplace_back(std::move(node));
    }
    const Node* text(std::string words) { return made({.kind = Node::Kind::scalar, .text = std::move(words)}); }
    const Node* list_of(Items items) { return made({.kind = Node::Kind::list, .items = std::move(items)}); }

    void read(std::string_view line) {
        constexpr std::size_t most_lines = 10'000;
        if (++lines_ > most_lines) fail(fmt::format("a loop nest is limited to {} lines", most_lines));
        if (line.find_first_not_of('-') == std::string_view::npos || line == "<< Compute >>") return;
        const auto heading = heading_in(line);
        if (!heading) return read_loop(line);
        end_level();
        level_ = text(heading->level);
        Items kept;
        kept.reserve(heading->kept.size());
        for (const std::string& tensor : heading->kept) kept.push_back(text(tensor));
        add("bypass", {{text("keep_only"), list_of(kept)}});
    }

    /// `for P in [0:4)`, `for P in [0:4,3)` or `for P in [0:4) (Spatial-X)`.
    void read_loop(std::string_view line) {
        constexpr std::string_view start = "for ";
        constexpr std::string_view range = " in [0:";
        const std::size_t in = line.find(range, start.size());
        const std::size_t close = line.find(')', in);
        const std::array<std::string_view, 3> endings{"", "(Spatial-Y)", "(Spatial-X)"};
        const auto* const ending = close == std::string_view::npos
                                       ? endings.end()
                                       : std::ranges::find(endings, trimmed(line.substr(close + 1)));
        if (level_ == nullptr || !line.starts_with(start) || ending == endings.end())
            fail("expected a loop such as 'for P in [0:4)', or a level such as 'Buffer [ Inputs:9 ]'");
        const auto axis = static_cast<std::size_t>(ending - endings.begin());
        if (axis == time && !(loops_[x].factors.empty() && loops_[y].factors.empty()))
            fail("the temporal loops of a level must stand above its spatial ones");
        const std::string_view dimension = line.substr(start.size(), in - start.size());
        const std::string_view trips = line.substr(in + range.size(), close - in - range.size());
        Loops& loops = loops_.at(axis);
        loops.dimensions.insert(loops.dimensions.begin(), text(std::string(dimension)));
        loops.factors.insert(loops.factors.begin(), text(fmt::format("{}={}", dimension, trips)));
    }

    void end_level() {
        auto [temporal, on_y, spatial] = std::exchange(loops_, {});
        add_loops("temporal", temporal, {});
        const auto on_both = [&down = on_y](const Node* dimension) {
            return std::ranges::count(down.dimensions, dimension->text, &Node::text) > 0;
        };
        if (std::ranges::any_of(spatial.dimensions, on_both)) {
            add_loops("spatial", spatial, {{text("axis"), text("X")}});
            add_loops("spatial", on_y, {{text("axis"), text("Y")}});
            return;
        }
        const Entry split{text("split"), text(std::to_string(spatial.factors.size()))};
        spatial.dimensions.insert(spatial.dimensions.end(), on_y.dimensions.begin(), on_y.dimensions.end());
        spatial.factors.insert(spatial.factors.end(), on_y.factors.begin(), on_y.factors.end());
        add_loops("spatial", spatial, {split});
    }

    void add_loops(const char* type, const Loops& loops, std::vector<Entry> entries) {
        if (loops.factors.empty()) return;
        entries.push_back({text("factors"), list_of(loops.factors)});
        entries.push_back({text("permutation"), list_of(loops.dimensions)});
        add(type, std::move(entries));
    }

    void add(const char* type, std::vector<Entry> entries) {
        entries.push_back({text("target"), level_});
        entries.push_back({text("type"), text(type)});
        directives_.push_back(made({.kind = Node::Kind::map, .entries = std::move(entries)}));
    }

    Position at_;
    Store& store_;
    std::size_t lines_ = 0;
    const Node* level_ = nullptr;
    std::array<Loops, 3> loops_;  ///< Of that level, by axis.
    Items directives_;
};

}  // namespace

bool is_loop_nest(std::string_view text) {
    text = trimmed(text);
    return heading_in(trimmed(text.substr(0, text.find('\n')))).has_value();
}

const Node& parse_loop_nest(const Source& source, Store& store) { return LoopNestParser(source, store).parse(); }

}  // namespace tilebound::input
