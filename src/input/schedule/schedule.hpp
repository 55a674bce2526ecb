// The mapping and the constraints together, since each can stand in for the other.
#pragma once

#include <vector>

#include "input/hardware/architecture.hpp"
#include "input/schedule/vocabulary.hpp"
#include "tilebound/spec.hpp"

namespace tilebound::input {

struct ScheduleSections {
    std::vector<Entry> mappings{};
    std::vector<Entry> constraints{};
    bool for_search = false;
    std::vector<Entry> sparse{};
};

/// Sets the spec's constraints, its mapping, its levels' `tensor_rules` and their use of zeros. With a version 0.4
/// architecture a mapping constrains a search, and constraints complete a mapping.
void read_schedule(const ScheduleSections& sections, const ReadArchitecture& hardware, Vocabulary& vocabulary,
                   Spec& spec, Reader& reader);

}  // namespace tilebound::input
