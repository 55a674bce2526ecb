#include <array>
#include <string_view>

#include "tilebound/spec.hpp"

namespace tilebound {
namespace {

struct Embedded {
    std::string_view name;
    std::string_view kind;
    std::string_view text;
};

constexpr std::array embedded{
#include "shipped_specs.inc"
};

}  // namespace

std::vector<ShippedSpec> shipped_specs() {
    std::vector<ShippedSpec> specs;
    for (const auto& [name, kind, text] : embedded) {
        // Each file opens with "# " and its description.
        const std::string_view description = text.substr(2, text.find('\n') - 2);
        specs.push_back({std::string(name), std::string(kind), std::string(description), std::string(text)});
    }
    return specs;
}

}  // namespace tilebound
