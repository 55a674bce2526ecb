#include "input/workload/network_design.hpp"

#include <algorithm>
#include <set>

#include "arch/timing.hpp"
#include "input/schedule/implied.hpp"
#include "input/schedule/mapping.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

/// It has every name that the constraints of Timeloop's designs use.
Problem convolution() {
    return einsum("Outputs[N,G,M,Q,P] += Weights[G,M,C,S,R] * Inputs[N,G,C,Q+S,P+R]",
                  {{"N", 1}, {"G", 1}, {"C", 64}, {"M", 64}, {"P", 56}, {"Q", 56}, {"R", 3}, {"S", 3}});
}

void add_names(const Problem& problem, NetworkNames& names) {
    const auto add = [](const auto& items, std::vector<std::string>& known) {
        for (const auto& item : items) {
            if (std::ranges::count(known, item.name) == 0) known.push_back(item.name);
        }
    };
    add(problem.dimensions, names.dimensions);
    add(problem.tensors, names.tensors);
}

/// Equal for problems to which constraints apply with the same faults.
std::vector<std::string> outline(const Problem& problem) {
    std::vector<std::string> words = names_of(problem.tensors);
    for (const Dimension& dimension : problem.dimensions)
        words.push_back(dimension.name + (dimension.size > 1 ? ">" : "="));
    return words;
}

/// Drops what is said of tensors that the problem lacks. `Inputs2` and its like are treated as `Inputs` is.
template <class ByTensor>
void narrow(ByTensor& attributes, const Problem& problem) {
    ByTensor kept;
    for (const Tensor& tensor : problem.tensors) {
        auto found = attributes.find(tensor.name);
        if (found == attributes.end() && is_numbered_input(tensor.name)) found = attributes.find("Inputs");
        if (found != attributes.end()) kept.emplace(tensor.name, found->second);
    }
    attributes = std::move(kept);
}

bool is_streamed(const Problem& problem) {
    return std::ranges::all_of(problem.tensors,
                               [](const Tensor& tensor) { return tensor.output || is_numbered_input(tensor.name); });
}

}  // namespace

NetworkDesign::NetworkDesign(const Fields& top, const Workload& workload, PriceSource& prices, Reader& reader)
    : variables_(prices.variables()) {
    std::vector<Problem> problems{convolution()};
    std::set<std::vector<std::string>> seen;
    for (const Layer& layer : workload.layers) {
        if (layer.kind == Layer::Kind::mapped && seen.insert(outline(layer.problem)).second)
            problems.push_back(layer.problem);
    }
    for (const Problem& problem : problems) add_names(problem, names_);
    sections_ = read_design(top, {names_.tensors, true}, true, prices, shared_, reader);
    for (const Problem& problem : problems) {
        Spec spec = bare(problem);
        constrain(spec, reader);
        if (reader.errors() > 0) return;
    }
}

Spec NetworkDesign::spec_for(const Problem& problem) const {
    Spec spec = bare(problem);
    Reader reader(false);
    constrain(spec, reader);
    if (reader.errors() == 0) return spec;
    // It has no loops to constrain, so a directive that cannot apply to it is no fault.
    if (is_streamed(problem)) return bare(problem);
    throw InputError(reader.finish());
}

Mapping NetworkDesign::mapping_for(const Problem& problem, Entry directives, Reader& reader) const {
    Spec spec = bare(problem);
    const ReadProblem read{problem};
    Vocabulary vocabulary(read, spec.architecture, variables_, reader);
    const Directives given = read_directives(directives, vocabulary, reader);
    spec.mapping = lower_mapping(given, {}, vocabulary, reader);
    spec.mapping->place = directives.key->at.place();
    if (reader.errors() == 0) add_implied(sections_.hardware.rules, given, spec);
    return *spec.mapping;
}

Spec NetworkDesign::bare(const Problem& problem) const {
    Spec spec = shared_;
    spec.problem = problem;
    for (Level& level : spec.architecture.levels) {
        narrow(level.tensor_word_bits, problem);
        narrow(level.tensor_rules, problem);
        narrow(level.row_layout, problem);
        // A layer that lacks the dimensions of a layout keeps its own order.
        for (const Tensor& tensor : problem.tensors) {
            if (row_ranks(level, tensor).empty()) level.row_layout.erase(tensor.name);
        }
    }
    return spec;
}

void NetworkDesign::constrain(Spec& spec, Reader& reader) const {
    const ReadProblem problem{spec.problem};
    Vocabulary vocabulary(problem, spec.architecture, variables_, reader);
    vocabulary.enter_network(names_);
    vocabulary.skip_targets(sections_.hardware.rules.without_level);
    read_schedule(sections_.schedule, sections_.hardware, vocabulary, spec, reader);
}

}  // namespace tilebound::input
