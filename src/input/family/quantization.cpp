// The keys are those of the quantisers' config classes in Hugging Face's transformers.
#include "input/family/quantization.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <regex>

#include "support/names.hpp"
#include "support/number_format.hpp"

namespace tilebound::input {
namespace {

constexpr std::string_view regex_mark = "re:";

std::string replaced(std::string text, std::string_view from, std::string_view to) {
    const std::size_t at = text.find(from);
    return at == std::string::npos ? text : text.replace(at, from.size(), to);
}

/// A pattern names a module, or one that it is a part of.
bool matches(const std::string& pattern, const std::vector<std::string>& paths) {
    if (pattern.starts_with(regex_mark)) {
        const std::regex expression(pattern.substr(regex_mark.size()));
        return std::ranges::any_of(paths, [&](const std::string& path) {
            return std::regex_search(path, expression, std::regex_constants::match_continuous);
        });
    }
    const std::string around = "*." + pattern + ".*";
    return std::ranges::any_of(
        paths, [&](const std::string& path) { return fnmatch(around.c_str(), ("." + path + ".").c_str(), 0) == 0; });
}

/// The names that a module of a block has in one model or another.
std::vector<std::string> paths_of(Count block, const std::string& module) {
    static const std::vector<std::pair<std::string, std::vector<std::string>>> other_names{
        {"shared_expert.", {"shared_experts."}},
        {".experts.", {".experts.0."}},
        {"mlp.", {"feed_forward.", "block_sparse_moe."}},
        {".q_proj", {".qkv_proj", ".query_key_value", ".c_attn"}},
        {".k_proj", {".qkv_proj", ".query_key_value", ".c_attn"}},
        {".v_proj", {".qkv_proj", ".query_key_value", ".c_attn"}},
        {".o_proj", {".out_proj", ".dense", ".c_proj"}},
        {".gate_proj", {".gate_up_proj", ".w1"}},
        {".up_proj", {".gate_up_proj", ".w3", ".fc1", ".c_fc", ".dense_h_to_4h"}},
        {".down_proj", {".w2", ".fc2", ".c_proj", ".dense_4h_to_h"}}};
    std::vector<std::string> spellings{module};
    for (const auto& [ours, theirs] : other_names) {
        for (const std::string& known : std::vector(spellings)) {
            for (const std::string& other : theirs) add_once(spellings, replaced(known, ours, other));
        }
    }
    std::vector<std::string> paths;
    for (const char* model : {"model", "model.language_model", "language_model.model", "backbone"}) {
        for (const std::string& spelling : spellings)
            paths.push_back(fmt::format("{}.layers.{}.{}", model, block, spelling));
    }
    return paths;
}

std::vector<std::string> usual_modules() {
    std::vector<std::string> modules{"self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj", "self_attn.o_proj"};
    for (const char* part : {"mlp.", "mlp.experts.", "mlp.shared_expert."}) {
        for (const char* matrix : {"gate_proj", "up_proj", "down_proj"}) modules.push_back(std::string(part) + matrix);
    }
    return modules;
}

bool names_any(const std::vector<std::string>& patterns, const std::vector<std::string>& paths) {
    return std::ranges::any_of(patterns, [&](const std::string& pattern) { return matches(pattern, paths); });
}

std::optional<NumberFormat> format_at(const Quantization& rules, const std::vector<std::string>& paths) {
    if (names_any(rules.left_out, paths)) return std::nullopt;
    for (const auto& [format, targets] : rules.schemes) {
        if (targets.empty() || names_any(targets, paths)) return format;
    }
    return std::nullopt;
}

bool is_class_of_products(const std::string& target) { return target.ends_with("Linear") || target == "Conv1D"; }

bool is_of_text(const std::string& pattern) {
    return pattern.find("vis") == std::string::npos && !pattern.starts_with("mtp");
}

class FormatReader {
public:
    explicit FormatReader(Reader& reader) : reader_(reader) {}

    /// Empty where it is not understood.
    std::string weights(const Fields& fields) {
        const std::string method = folded(word(fields, "quant_method"));
        if (method == "mxfp4") return method;
        if (method == "fp8" || method == "fbgemm_fp8") return "fp8";
        if (flag(fields, "load_in_8bit") || method == "eetq") return "int8";
        if (flag(fields, "load_in_4bit")) {
            // Its fp4 has the blocks and the scales of nf4.
            return flag(fields, "bnb_4bit_use_double_quant") ? "nf4-dq" : "nf4";
        }
        if (const Field algorithm = fields.given({"quant_algo"})) return folded(word(fields, "quant_algo"));
        return of_scheme(fields);
    }

    /// Those of compressed-tensors, which also names classes of modules. Theirs come last.
    std::vector<std::pair<std::string, std::vector<std::string>>> groups(const Fields& fields) {
        std::vector<std::pair<std::string, std::vector<std::string>>> found;
        for (const Entry& entry : entries(fields.given({"config_groups"}), reader_)) {
            const Fields group = open(entry);
            const Field scheme = group.given({"weights"});
            if (!scheme) continue;
            std::vector<std::string> targets = patterns(group.given({"targets"}));
            if (std::ranges::any_of(targets, is_class_of_products)) targets.clear();
            found.emplace_back(of_scheme(open(*scheme)), std::move(targets));
        }
        std::ranges::stable_sort(found, {}, [](const auto& group) { return group.second.empty(); });
        return found;
    }

    /// GPTQ lists them in groups.
    std::vector<std::string> patterns(const Field& list) {
        std::vector<std::string> found;
        for (const Entry& item : one_or_list(list, reader_)) {
            if (item.value->kind == Node::Kind::list) {
                std::ranges::move(patterns(item), std::back_inserter(found));
                continue;
            }
            const std::string pattern = name(item, reader_).value_or("");
            try {
                (void)matches(pattern, {});
                found.push_back(pattern);
            } catch (const std::regex_error&) {
                mismatch(item, "a regular expression", reader_);
            }
        }
        return found;
    }

    bool flag(const Fields& fields, std::string_view key) {
        return boolean(fields.given({key}), reader_).value_or(false);
    }

    std::string cache(const Fields& fields) {
        const Field scheme = fields.given({"kv_cache_scheme"});
        if (scheme && scheme->value->kind == Node::Kind::map) return of_scheme(open(*scheme));
        return folded(word(fields, scheme ? "kv_cache_scheme" : "kv_cache_quant_algo"));
    }

private:
    Fields open(Entry map) { return open_config(entries(map, reader_), map.key->at, reader_); }
    std::string word(const Fields& fields, std::string_view key) {
        return name(fields.given({key}), reader_).value_or("");
    }

    std::string of_scheme(const Fields& fields) {
        constexpr Count nvfp4_block = 16;
        const auto bits = integer_from(1, fields.given({"bits", "num_bits", "w_bit"}), reader_);
        const Count group = integer(fields.given({"group_size", "q_group_size"}), reader_).value_or(0);
        if (!bits) return "";
        if (word(fields, "type") != "float")
            return fmt::format("int{}{}", *bits, group > 0 ? fmt::format("-g{}", group) : "");
        if (group <= 0) return fmt::format("fp{}", *bits);
        return fmt::format("{}fp{}", group == nvfp4_block ? "nv" : "mx", *bits);
    }

    Reader& reader_;
};

}  // namespace

Fields open_config(const std::vector<Entry>& keys, Position at, Reader& reader) {
    Fields fields = reader.open(keys, at);
    fields.select([](Entry) { return true; });
    return fields;
}

std::optional<NumberFormat> Quantization::format_of(Count block, const std::string& module) const {
    return format_at(*this, paths_of(block, module));
}

// A plain pattern has its block's number in it. A regular expression with a digit is tried on the usual modules.
std::vector<std::string> Quantization::exceptions_of(Count block) const {
    const std::string own = fmt::format("layers.{}.", block);
    std::vector<std::string> found;
    for (std::size_t list = 0; list <= schemes.size(); ++list) {
        for (const std::string& pattern : list < schemes.size() ? schemes[list].targets : left_out) {
            if (!pattern.starts_with(regex_mark)) {
                if (is_of_text(pattern) && (pattern + ".").find(own) != std::string::npos)
                    found.push_back(fmt::format("{} {}", list, replaced(pattern + ".", own, "")));
                continue;
            }
            if (pattern.find_first_of("0123456789") == std::string::npos) continue;
            for (const std::string& module : usual_modules()) {
                if (matches(pattern, paths_of(block, module))) add_once(found, fmt::format("{} {}", list, module));
            }
        }
    }
    std::ranges::sort(found);
    return found;
}

Quantization read_quantization(const Field& section, bool overridden, Reader& reader) {
    if (!section) return {};
    const Fields fields = open_config(entries(section, reader), section->key->at, reader);
    FormatReader formats(reader);
    const std::string cache = formats.cache(fields);
    Quantization found{.cache = cache.empty() ? std::nullopt : format_named(cache)};
    if (overridden) return found;
    auto groups = formats.groups(fields);
    const bool has_head = !groups.empty() || formats.flag(fields, "lm_head");
    if (groups.empty())
        groups.emplace_back(formats.weights(fields), formats.patterns(fields.given({"modules_in_block_to_quantize"})));
    for (auto& [width, targets] : groups) {
        if (const auto format = width.empty() ? std::nullopt : format_named(width)) {
            found.schemes.push_back({*format, std::move(targets)});
            continue;
        }
        reader.error(
            section->key->at,
            "the weights are quantised in a way that has no known width; give it with --weight-precision BITS");
    }
    for (const std::string_view key :
         {"modules_to_not_convert", "llm_int8_skip_modules", "ignore", "ignored_layers", "exclude_modules"})
        std::ranges::move(formats.patterns(fields.given({key})), std::back_inserter(found.left_out));
    const auto is_met = [&](const std::string& module) {
        return found.format_of(0, module) || found.format_of(1, module);
    };
    const auto names_blocks = [](const Quantization::Scheme& scheme) {
        return std::ranges::any_of(
            scheme.targets, [](const std::string& target) { return target.find("layers") != std::string::npos; });
    };
    if (!found.schemes.empty() && !found.schemes.back().targets.empty() &&
        std::ranges::none_of(found.schemes, names_blocks) && std::ranges::none_of(usual_modules(), is_met))
        reader.warn(
            section->key->at,
            "its targets name none of the usual modules, so few weights are quantised; --weight-precision sets all");
    if (has_head) found.head = format_at(found, {"lm_head", "language_model.lm_head"});
    return found;
}

}  // namespace tilebound::input
