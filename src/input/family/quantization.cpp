// The keys are those of the quantisers' config classes in Hugging Face's transformers.
#include "input/family/quantization.hpp"

#include <fmt/core.h>
#include <fnmatch.h>

#include <algorithm>
#include <regex>
#include <set>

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
bool matches(const std::string& pattern, const std::string& path) {
    if (pattern.starts_with(regex_mark)) {
        return std::regex_search(path, std::regex(pattern.substr(regex_mark.size())),
                                 std::regex_constants::match_continuous);
    }
    return fnmatch(("*." + pattern + ".*").c_str(), ("." + path + ".").c_str(), 0) == 0;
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
        std::set<std::string> formats;
        for (const Entry& group : entries(fields.given({"config_groups"}), reader_)) {
            if (const Field scheme = open(group).given({"weights"})) formats.insert(of_scheme(open(*scheme)));
        }
        if (!formats.empty()) return formats.size() == 1 ? *formats.begin() : "";
        if (const Field algorithm = fields.given({"quant_algo"})) return folded(word(fields, "quant_algo"));
        return of_scheme(fields);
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
    bool flag(const Fields& fields, std::string_view key) {
        return boolean(fields.given({key}), reader_).value_or(false);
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
    const std::vector<std::string> spellings{module, replaced(module, "shared_expert", "shared_experts"),
                                             replaced(module, "mlp", "feed_forward")};
    for (const char* model : {"model", "model.language_model", "language_model.model", "backbone"}) {
        for (const std::string& spelling : spellings) {
            const std::string path = fmt::format("{}.layers.{}.{}", model, block, spelling);
            if (std::ranges::any_of(left_out, [&](const std::string& pattern) { return matches(pattern, path); }))
                return std::nullopt;
        }
    }
    return weights;
}

std::vector<std::string> Quantization::exceptions_of(Count block) const {
    const std::string own = fmt::format("layers.{}.", block);
    std::vector<std::string> found;
    for (const std::string& pattern : left_out) {
        const bool of_text = pattern.find("vis") == std::string::npos && !pattern.starts_with("mtp");
        if (of_text && (pattern + ".").find(own) != std::string::npos)
            found.push_back(replaced(pattern + ".", own, ""));
    }
    std::ranges::sort(found);
    return found;
}

Quantization read_quantization(const Field& section, bool overridden, Reader& reader) {
    if (!section) return {};
    const Fields fields = open_config(entries(section, reader), section->key->at, reader);
    FormatReader formats(reader);
    const std::string weights = formats.weights(fields);
    const std::string cache = formats.cache(fields);
    Quantization found{.cache = cache.empty() ? std::nullopt : format_named(cache)};
    if (overridden) return found;
    found.weights = weights.empty() ? std::nullopt : format_named(weights);
    if (!found.weights) {
        reader.error(section->key->at,
                     "the weights are quantised in a way that has no single known width; give it with "
                     "--weight-precision BITS");
    }
    for (const std::string_view key :
         {"modules_to_not_convert", "llm_int8_skip_modules", "ignore", "ignored_layers", "exclude_modules"}) {
        for (const Entry& item : one_or_list(fields.given({key}), reader)) {
            const std::string pattern = name(item, reader).value_or("");
            try {
                (void)matches(pattern, "");
                found.left_out.push_back(pattern);
            } catch (const std::regex_error&) {
                mismatch(item, "a regular expression", reader);
            }
        }
    }
    return found;
}

}  // namespace tilebound::input
