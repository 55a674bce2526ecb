#include "input/syntax/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <algorithm>
#include <map>
#include <sstream>
#include <utility>

#include "input/syntax/encoding.hpp"
#include "input/syntax/merge.hpp"

namespace tilebound::input {
namespace {

constexpr std::size_t max_nesting = 100;
constexpr std::size_t max_nodes = 1'000'000;
/// A long scalar counts as several nodes, or its aliases could expand without bound.
constexpr std::size_t bytes_per_node = 64;
constexpr const char* too_many_nodes = "the file has more than the limit of a million nodes once aliases are expanded";
constexpr const char* too_deep = "the file is nested deeper than the limit of 100 levels";

[[noreturn]] void refuse_syntax(Position at, const std::string& why) {
    const Place place = at.place();
    const auto holds = [&](const char* text) { return place.text.find(text) != std::string::npos; };
    std::string hint;
    if (holds("\t")) hint = "; indent with spaces, not tabs";
    if (place.text.starts_with("```")) hint = "; remove the Markdown fence";
    if (at.source->text().find("// ") < at.offset) hint = "; a comment starts with '#', not '//'";
    throw InputError("not valid YAML: " + why + hint, place);
}

/// From the punctuation alone. yaml-cpp would take seconds to reach the limit, and it queues every token of a flow
/// collection before its first event.
std::size_t apparent_nodes(std::string_view text) {
    std::size_t items = 0;
    std::size_t keys = 0;
    std::size_t flow_signs = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        const char sign = text[at];
        const bool starts_word = at == 0 || text[at - 1] == ' ' || text[at - 1] == '\n';
        const bool ends_word = at + 1 == text.size() || text[at + 1] == ' ' || text[at + 1] == '\n';
        if (sign == ',' || sign == '[' || sign == '{' || sign == ':') ++flow_signs;
        if (sign == '-' && starts_word && ends_word) ++items;
        if (sign == ':' && ends_word) ++keys;
    }
    return std::max(items + 2 * keys, flow_signs);
}

class TreeBuilder final : public YAML::EventHandler {
public:
    TreeBuilder(const Source& source, Store& store, const Includer& include)
        : source_(source), store_(store), include_(include) {}

    [[nodiscard]] Position position(const YAML::Mark& mark) const {
        return {&source_, static_cast<std::size_t>(std::max(mark.pos, 0))};
    }

    std::vector<const Node*> take_roots() { return std::move(roots_); }

    void OnDocumentStart(const YAML::Mark& mark) override {
        // On a stray comma yaml-cpp yields empty documents for ever.
        if (std::exchange(document_start_, mark.pos) == mark.pos) refuse_syntax(position(mark), "unexpected character");
        anchors_.clear();
    }
    void OnDocumentEnd() override {}

    void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        open(Node::Kind::null, mark, "", anchor);
        // yaml-cpp marks a missing value at whatever follows it.
        if (open_.size() > 1 && open_[open_.size() - 2].key != nullptr) {
            open_.back().node->at = open_[open_.size() - 2].key->at;
        }
        close();
    }

    void OnScalar(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                  const std::string& value) override {
        if (!is_utf8(value)) fail(position(mark), "this text is not valid UTF-8; save the file as UTF-8");
        open(Node::Kind::scalar, mark, tag, anchor).text = value;
        count(value.size() / bytes_per_node, mark);
        if (include_ && tag.starts_with("!include")) splice(mark);
        close();
    }

    void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
        const auto found = anchors_.find(anchor);
        if (found == anchors_.end()) fail(position(mark), "this alias stands inside its own anchor");
        const Anchor& target = found->second;
        count(target.nodes, mark);
        if (open_.size() + target.height > max_nesting) fail(position(mark), too_deep);
        target.node->aliased = true;
        attach(target.node, target.height);
    }

    void OnSequenceStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                         YAML::EmitterStyle::value /*style*/) override {
        open(Node::Kind::list, mark, tag, anchor);
    }
    void OnSequenceEnd() override { close(); }

    void OnMapStart(const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor,
                    YAML::EmitterStyle::value /*style*/) override {
        open(Node::Kind::map, mark, tag, anchor);
    }
    void OnMapEnd() override {
        apply_merges(*open_.back().node, store_);
        close();
    }

private:
    struct Open {
        Node* node;
        YAML::anchor_t anchor;
        std::size_t nodes_before;
        std::size_t height;
        const Node* key = nullptr;  ///< Of a map, while it waits for its value.
    };

    struct Anchor {
        Node* node;
        std::size_t nodes;
        std::size_t height;
    };

    [[noreturn]] static void fail(Position at, const std::string& why) { throw InputError(why, at.place()); }

    void count(std::size_t nodes, const YAML::Mark& mark) {
        nodes_ += nodes;
        if (nodes_ > max_nodes) fail(position(mark), too_many_nodes);
    }

    Node& open(Node::Kind kind, const YAML::Mark& mark, const std::string& tag, YAML::anchor_t anchor) {
        const std::size_t height = kind == Node::Kind::list || kind == Node::Kind::map ? 1 : 0;
        if (open_.size() + height > max_nesting) fail(position(mark), too_deep);
        Node& node = store_.nodes.emplace_back(Node{.kind = kind, .at = position(mark)});
        if (tag.size() > 1 && tag.front() == '!') node.tag = tag;
        open_.push_back({&node, anchor, nodes_, height});
        count(1, mark);
        return node;
    }

    /// Puts what the open scalar includes in its place, within the same limits as an alias.
    void splice(const YAML::Mark& mark) {
        Open& tagged = open_.back();
        if (const Node* included = include_(*tagged.node)) {
            tagged.height = measure(*included, open_.size() - 1, mark);
            *tagged.node = *included;
        }
    }

    /// Counts a tree's nodes, and returns its height.
    std::size_t measure(const Node& node, std::size_t depth, const YAML::Mark& mark) {
        count(1 + node.text.size() / bytes_per_node, mark);
        if (node.kind == Node::Kind::scalar || node.kind == Node::Kind::null) return 0;
        if (depth >= max_nesting) fail(position(mark), too_deep);
        std::size_t below = 0;
        for (const Node* item : node.items) below = std::max(below, measure(*item, depth + 1, mark));
        for (const Entry& entry : node.entries) below = std::max(below, measure(*entry.value, depth + 1, mark));
        return below + 1;
    }

    void close() {
        const Open done = open_.back();
        open_.pop_back();
        if (done.anchor != YAML::NullAnchor)
            anchors_[done.anchor] = {done.node, nodes_ - done.nodes_before, done.height};
        attach(done.node, done.height);
    }

    void attach(const Node* node, std::size_t height) {
        if (open_.empty()) {
            roots_.push_back(node);
            return;
        }
        Open& parent = open_.back();
        parent.height = std::max(parent.height, height + 1);
        if (parent.node->kind == Node::Kind::list) {
            parent.node->items.push_back(node);
        } else if (parent.key != nullptr) {
            parent.node->entries.push_back({std::exchange(parent.key, nullptr), node});
        } else {
            if (node->kind != Node::Kind::scalar) refuse_syntax(node->at, "a key must be a name");
            parent.key = node;
        }
    }

    const Source& source_;
    Store& store_;
    const Includer& include_;
    std::vector<Open> open_;
    std::map<YAML::anchor_t, Anchor> anchors_;
    std::vector<const Node*> roots_;
    std::size_t nodes_ = 0;
    int document_start_ = -1;
};

}  // namespace

std::vector<const Node*> parse_yaml(const Source& source, Store& store, const Includer& include) {
    if (apparent_nodes(source.text()) > max_nodes) throw InputError(too_many_nodes, {source.name()});

    std::istringstream stream(source.text());
    TreeBuilder builder(source, store, include);
    try {
        YAML::Parser parser(stream);
        while (parser.HandleNextDocument(builder)) {
        }
    } catch (const YAML::Exception& error) {
        refuse_syntax(builder.position(error.mark), error.msg);
    }
    return builder.take_roots();
}

}  // namespace tilebound::input
