#include "explore/sweep/grid.hpp"

#include <fmt/core.h>

#include <numbers>
#include <numeric>
#include <set>

namespace tilebound::explore {

Count count_designs(const std::vector<SweepAxis>& axes) {
    constexpr Count most = 1'000'000;
    if (axes.empty()) throw InputError("a sweep needs something to vary, as in: --vary GlobalBuffer.depth=1024,4096");
    Count designs = 1;
    std::set<std::string> names;
    for (const SweepAxis& axis : axes) {
        if (!names.insert(axis.name).second) throw InputError(fmt::format("'{}' is varied twice", axis.name));
        if (axis.values.empty()) throw InputError(fmt::format("'{}' has no values to take", axis.name));
        designs = saturating_product(designs, std::ssize(axis.values));
    }
    if (designs > most) throw InputError(fmt::format("the limit for a sweep is {} designs, not {}", most, designs));
    return designs;
}

std::vector<std::string> values_of(const std::vector<SweepAxis>& axes, Count design) {
    std::vector<std::string> values(axes.size());
    for (std::size_t i = axes.size(); i-- > 0; design /= std::ssize(axes[i].values))
        values[i] = axes[i].values[design % std::ssize(axes[i].values)];
    return values;
}

Order::Order(Count designs, Count shard, Count shards)
    : designs_(designs),
      shard_(shard),
      shards_(shards),
      stride_(static_cast<Count>(static_cast<double>(designs) / std::numbers::phi)) {
    if (shard < 1 || shard > shards || shards > max_count - designs)
        throw InputError(fmt::format("there is no shard {} of {}; they count from 1", shard, shards));
    while (std::gcd(stride_, designs_) != 1) ++stride_;
}

}  // namespace tilebound::explore
