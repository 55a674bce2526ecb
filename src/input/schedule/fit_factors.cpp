#include "input/schedule/fit_factors.hpp"

#include <algorithm>
#include <map>
#include <set>

namespace tilebound::input {
namespace {

Count largest_divisor(Count size, Count most) {
    if (size <= most) return size;
    Count best = 1;
    for (Count small = 1; small <= most && small <= size / small; ++small) {
        if (size % small != 0) continue;
        if (size / small <= most) return size / small;
        best = small;
    }
    return best;
}

/// The directives of one kind at one level. Two that fix one factor alike must still agree afterwards.
void fit_loops(const std::vector<Directive*>& directives, std::map<std::string, Count>& left) {
    std::set<std::string> firm;
    for (const Directive* directive : directives) {
        if (directive->portable) continue;
        for (const Factor& factor : directive->factors) {
            if (factor.relation != Relation::any) firm.insert(factor.dimension);
        }
    }
    std::map<std::string, Count> taken;
    for (Directive* directive : directives) {
        for (Factor& factor : directive->factors) {
            if (factor.relation == Relation::at_least) factor.trips = std::min(factor.trips, left[factor.dimension]);
            if (factor.relation != Relation::equal) continue;
            if (factor.residual == factor.trips) factor.residual.reset();
            factor.trips = largest_divisor(left[factor.dimension], factor.trips);
            if (!directive->portable || !firm.contains(factor.dimension)) taken.emplace(factor.dimension, factor.trips);
        }
    }
    for (const auto& [dimension, trips] : taken) left[dimension] /= trips;
}

}  // namespace

void fit_factors(Directives& directives, const Architecture& architecture, const Vocabulary& vocabulary) {
    std::map<std::string, Count> left;
    for (const std::string& dimension : vocabulary.dimensions()) left[dimension] = vocabulary.size(dimension);
    for (std::size_t level = architecture.levels.size(); level-- > 0;) {
        for (const Type type : {Type::spatial, Type::temporal}) {
            std::vector<Directive*> here;
            for (Directive& directive : directives) {
                if (directive.type == type && directive.level == architecture.levels[level].name)
                    here.push_back(&directive);
            }
            fit_loops(here, left);
        }
    }
}

}  // namespace tilebound::input
