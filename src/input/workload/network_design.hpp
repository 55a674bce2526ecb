// A design that is read and priced once, and whose constraints are then applied to any problem.
#pragma once

#include "input/design.hpp"
#include "tilebound/workload.hpp"

namespace tilebound::input {

class NetworkDesign {
public:
    /// Reports the faults that the constraints have for a convolution, or for any layer. The nodes and the reader must
    /// outlive it.
    NetworkDesign(const Fields& top, const Workload& workload, PriceSource& prices, Reader& reader);

    [[nodiscard]] Spec spec_for(const Problem& problem) const;
    /// Reads a list of directives.
    [[nodiscard]] Mapping mapping_for(const Problem& problem, Entry directives, Reader& reader) const;
    [[nodiscard]] double cycle_seconds() const { return shared_.architecture.cycle_seconds; }

private:
    [[nodiscard]] Spec bare(const Problem& problem) const;
    void constrain(Spec& spec, Reader& reader) const;

    NetworkNames names_;
    expr::Scope variables_;
    Spec shared_;  ///< Without a problem or constraints.
    DesignSections sections_;
};

}  // namespace tilebound::input
