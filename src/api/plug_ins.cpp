#include "tilebound/plug_ins.hpp"

#include <utility>

#include "energy/program_estimator.hpp"
#include "input/hardware/estimator_table.hpp"

namespace tilebound {

std::shared_ptr<const Estimator> table_estimator(const std::string& file) {
    return std::make_shared<TableEstimator>(input::read_estimator_table(file), file);
}

std::shared_ptr<const Estimator> program_estimator(std::vector<std::string> command, double time_limit) {
    return std::make_shared<ProgramEstimator>(std::move(command), time_limit);
}

}  // namespace tilebound
