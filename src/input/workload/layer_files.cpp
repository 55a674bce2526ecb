#include "input/workload/layer_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "input/problem/problem.hpp"
#include "input/syntax/formulas.hpp"
#include "input/syntax/sections.hpp"
#include "problem/roles.hpp"

namespace tilebound::input {
namespace {

void add_layer(const std::string& name, ReadProblem read, Workload& workload) {
    Problem& problem = read.problem;
    Layer layer{.name = name, .operation = "Einsum"};
    const auto weights = weights_of(problem);
    for (std::size_t i = 0; i < problem.tensors.size(); ++i) {
        const Tensor& tensor = problem.tensors[i];
        layer.operands.push_back({workload.values.size()});
        workload.values.push_back({.name = name + "." + tensor.name,
                                   .shape = extents(tensor, problem),
                                   .kind = i == weights ? Value::Kind::weight : Value::Kind::activation,
                                   .result = tensor.output});
        if (read.densities.contains(tensor.name)) workload.values.back().density = read.densities.at(tensor.name);
    }
    layer.problem = std::move(problem);
    workload.layers.push_back(std::move(layer));
}

}  // namespace

Workload read_layer_files(const std::vector<LayerFile>& files, const expr::Scope& variables, Reader& reader) {
    Workload workload;
    for (const LayerFile& file : files) {
        const Fields top = reader.open(file.sections, file.at);
        top.ignore({"description"});
        std::vector<Entry> own;
        for (const Entry& section : top.all({"variables"}))
            std::ranges::copy(entries(section, reader), std::back_inserter(own));
        std::set<std::string> used;
        const expr::Scope scope{evaluated(std::move(own), variables, used, reader).values, &variables};
        const auto section = merged(top.all({"problem"}), reader, top.all({"einsum", "instance"}));
        if (!section) {
            reader.error(file.at, "this layer's 'problem' is empty");
            top.select([](Entry) { return true; });
            continue;
        }
        const std::size_t before = reader.errors();
        ReadProblem read = read_problem(*section, scope, reader);
        if (reader.errors() > before) continue;
        if (const auto outputs = std::ranges::count(read.problem.tensors, true, &Tensor::output); outputs > 1)
            reader.error(section->at(), fmt::format("a layer of a network has one output, not {}", outputs));
        add_layer(file.name, std::move(read), workload);
    }
    if (workload.layers.empty() && reader.errors() == 0) reader.error({}, "no file of the folder has a 'problem'");
    return workload;
}

}  // namespace tilebound::input
