#include "input/schedule/maximize.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>
#include <utility>

namespace tilebound::input {
namespace {

/// Every product up to the capacity may be tried.
constexpr Count max_capacity = 1 << 20;

/// A divisor of each size, with the largest product within the capacity. Earlier sizes take all they can.
std::vector<Count> fullest_divisors(const std::vector<Count>& sizes, Count capacity) {
    Count whole = 1;
    for (const Count size : sizes) whole = saturating_product(whole, size);
    std::vector<Count> divisors(sizes.size());
    for (Count product = std::clamp<Count>(capacity, 1, whole);; --product) {
        Count rest = product;
        for (std::size_t i = 0; i < sizes.size(); ++i) {
            divisors[i] = std::gcd(rest, sizes[i]);
            rest /= divisors[i];
        }
        if (rest == 1) return divisors;
    }
}

class Maximizer {
public:
    Maximizer(const Directives& directives, Vocabulary& vocabulary, Reader& reader)
        : vocabulary_(vocabulary), reader_(reader) {
        for (const std::string& dimension : vocabulary.dimensions()) left_[dimension] = vocabulary.size(dimension);
        for (const Directive& directive : directives) {
            for (const Factor& factor : directive.factors) {
                if (factor.relation == Relation::equal) fix(directive, factor);
            }
        }
    }

    void fill(Directive& directive, std::optional<Count> capacity) {
        const Field wanted = directive.fields.given({"maximize_dims"});
        const Field given = directive.fields.given({"maximize_dims_capacity"});
        if (!wanted || is_neutral(*wanted->value)) return;
        if (given) capacity = integer_from(1, computed(given, vocabulary_, reader_), reader_);
        if (!capacity) {
            if (!given)
                reader_.error(wanted->key->at, "temporal loops have no fan-out to fill; give 'maximize_dims_capacity'");
            return;
        }
        if (*capacity > max_capacity) {
            return reader_.error(wanted->key->at,
                                 fmt::format("the limit for the trips to fill is {}, not {}", max_capacity, *capacity));
        }
        const std::vector<Entry> items = one_or_list(wanted, reader_);
        const auto is_list = [](Entry item) { return item.value->kind == Node::Kind::list; };
        if (std::ranges::none_of(items, is_list)) return fill_group(directive, *wanted, *capacity);
        for (const Entry& group : items) fill_group(directive, group, *capacity);
    }

private:
    void fix(const Directive& directive, const Factor& factor) {
        if (factor.trips > vocabulary_.size(factor.dimension)) return;
        if (!fixed_[{directive.level, directive.type}].emplace(factor.dimension, factor.trips).second) return;
        Count& left = left_[factor.dimension];
        left = (left - 1) / factor.trips + 1;
    }

    void fill_group(Directive& directive, Entry group, Count capacity) {
        const std::map<std::string, Count>& fixed = fixed_[{directive.level, directive.type}];
        for (const auto& [dimension, trips] : fixed) capacity /= trips;
        std::vector<Factor> factors;
        std::vector<Count> sizes;
        Vocabulary names = directive.portable ? vocabulary_.portable() : vocabulary_;
        for (const Entry& item : one_or_list(group, reader_)) {
            const auto written = name(item, reader_);
            const auto dimension = written ? names.dimension(item.value->at, *written) : std::nullopt;
            if (!dimension) continue;
            if (fixed.contains(*dimension) || std::ranges::count(factors, *dimension, &Factor::dimension) > 0) {
                reader_.error(item.value->at,
                              fmt::format("{} cannot be maximized, as its factor is fixed", *dimension));
                continue;
            }
            factors.push_back({.dimension = *dimension, .at = item.value->at});
            sizes.push_back(left_[*dimension]);
        }
        const std::vector<Count> trips = fullest_divisors(sizes, capacity);
        for (std::size_t i = 0; i < factors.size(); ++i) {
            factors[i].trips = trips[i];
            fix(directive, factors[i]);
            directive.factors.push_back(factors[i]);
        }
    }

    Vocabulary& vocabulary_;
    Reader& reader_;
    std::map<std::string, Count> left_;
    std::map<std::pair<std::string, Type>, std::map<std::string, Count>> fixed_;
};

}  // namespace

void maximize_dimensions(Directives& directives, const Architecture& architecture, Vocabulary& vocabulary,
                         Reader& reader) {
    Maximizer maximizer(directives, vocabulary, reader);
    const std::vector<Level>& levels = architecture.levels;
    for (const Type type : {Type::spatial, Type::temporal}) {
        for (std::size_t i = levels.size(); i-- > 0;) {
            const Count below = i + 1 < levels.size() ? levels[i + 1].instances : architecture.compute.instances;
            const Count fan_out = below / std::max<Count>(levels[i].instances, 1);
            for (Directive& directive : directives) {
                if (directive.type != type || directive.level != levels[i].name) continue;
                maximizer.fill(directive, type == Type::spatial ? std::optional(fan_out) : std::nullopt);
            }
        }
    }
}

}  // namespace tilebound::input
