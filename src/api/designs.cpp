#include "api/designs.hpp"

#include "arch/built.hpp"
#include "input/workload/model_files.hpp"
#include "network/least.hpp"
#include "support/process.hpp"

namespace tilebound::api {

std::vector<std::size_t> models_among(const std::vector<std::string>& files, const LoadOptions& options) {
    const ProcessStop stop(options.stop);
    return input::models_among(files, options);
}

double area_of(const Architecture& architecture) {
    double area = architecture.compute.area_um2 * static_cast<double>(architecture.compute.instances);
    for (const Level& level : architecture.levels) area += as_built(level).area_um2;
    for (const OtherComponent& other : architecture.others) area += other.area_um2;
    return area;
}

Totals least_totals(const NetworkSpec& spec, const NetworkOptions& options) {
    return network::least_totals(network::Graph(spec.workload), spec, options);
}

}  // namespace tilebound::api
