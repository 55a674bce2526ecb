#include "input/spec.hpp"

#include <type_traits>
#include <utility>

#include "input/design.hpp"
#include "input/globals.hpp"
#include "input/gpu/gpu.hpp"
#include "input/hardware/action_counts.hpp"
#include "input/hardware/inventory.hpp"
#include "input/problem/problem.hpp"
#include "input/syntax/defines.hpp"
#include "input/syntax/documents.hpp"
#include "input/syntax/sections.hpp"
#include "input/syntax/typing.hpp"
#include "support/names.hpp"
#include "support/process.hpp"
#include "support/settings.hpp"

namespace tilebound::input {
namespace {

Spec lower(const Fields& top, const LoadOptions& options, Reader& reader) {
    settle_other_sections(top, reader);
    top.misplaced({"network_mapping"}, "it is a schedule for 'tilebound network'");
    top.ignore({"chip"});
    PriceSource prices(top, options, reader);
    ReadProblem problem;
    if (const auto section = merged(top.all({"problem"}), reader, top.all({"einsum", "instance"}))) {
        problem = read_problem(*section, prices.variables(), reader);
    } else {
        reader.error({}, "no file has a 'problem' or an 'einsum'; add one, or a shipped layer such as resnet18-conv2");
    }

    Spec spec{.problem = problem.problem, .sparsity = {problem.densities}};
    const DesignSections design =
        read_design(top, {names_of(spec.problem.tensors)}, options.for_search, prices, spec, reader);
    Vocabulary vocabulary(problem, spec.architecture, prices.variables(), reader);
    vocabulary.skip_targets(design.hardware.rules.without_level);
    read_schedule(design.schedule, design.hardware, vocabulary, spec, reader);
    return spec;
}

void ignore_all_but_components(const Fields& top) {
    top.ignore({"description", "problem", "einsum", "instance", "mapping", "mapper", "model",
                "architecture_constraints", "arch_constraints", "mapspace_constraints", "constraints", "mapspace",
                "sparse_optimizations", "calibration", "chip", "gpu", "dataflow"});
}

Inventory lower_inventory(const Fields& top, const LoadOptions& options, Reader& reader) {
    ignore_all_but_components(top);
    const auto architecture = merged(top.all({"architecture", "arch"}), reader);
    Inventory inventory{.components = read_all_prices(top, architecture, options, reader)};
    const std::vector<Entry> counts = top.all({"action_counts"});
    // The actions of a component that could not be priced would be reported as unknown.
    if (!counts.empty() && reader.errors() == 0)
        inventory.use = read_action_counts(counts, inventory.components, reader);
    return inventory;
}

GpuSpec lower_gpu(const Fields& top, const LoadOptions& /*options*/, Reader& reader) {
    ignore_all_but_components(top);
    top.ignore({"architecture", "arch", "compound_components", "ERT", "ART", "action_counts"});
    const expr::Scope variables = read_variables(top.all({"variables"}), reader);
    GpuSpec spec{read_gpu(top, variables, reader)};
    if (const auto section = merged(top.all({"problem"}), reader, top.all({"einsum", "instance"})))
        spec.problem = read_problem(*section, variables, reader).problem;
    return spec;
}

/// What `lower_sections` makes of the files' top-level keys, with its warnings.
template <class Lower>
auto read_files(const std::vector<std::string>& files, const LoadOptions& options, Lower lower_sections,
                std::vector<Entry> sections = {}) {
    const ProcessStop stop(options.stop);
    Reader reader(options.strict, options.lenient);
    Store store;
    std::vector<std::string> all = files;
    all.insert(all.end(), options.constraint_files.begin(), options.constraint_files.end());
    const Documents documents = read_documents(all, options, store, reader);
    for (std::size_t i = 0; i < all.size(); ++i)
        add_sections(documents.roots[i], i >= files.size(), sections, store, reader);
    if (reader.errors() == 0)
        sections = with_defines(std::move(sections), options.defines, documents.template_names, store, reader);
    check_typing(sections, reader);
    const std::string design = design_name(sections);
    std::invoke_result_t<Lower, const Fields&, const LoadOptions&, Reader&> result;
    // What an unreadable file holds would be reported as missing.
    if (reader.errors() == 0) {
        const Fields top = reader.open(std::move(sections), {});
        read_globals(top, options, reader);
        result = lower_sections(top, options, reader);
        reader.report_unread_keys();
    }
    result.warnings = reader.finish();
    result.settings = settings_of(reader.opened(), options);
    result.settings.design = design;
    return result;
}

}  // namespace

Spec read_spec(const std::vector<std::string>& files, const LoadOptions& options) {
    return read_files(files, options, lower);
}

Spec read_spec_with(std::vector<Entry> sections, const std::vector<std::string>& files, const LoadOptions& options,
                    std::map<std::string, double>& variables) {
    const auto lower_with_variables = [&](const Fields& top, const LoadOptions& given, Reader& reader) {
        Spec spec = lower(top, given, reader);
        if (reader.errors() == 0) variables = numeric_variables(top.all({"variables"}), reader);
        return spec;
    };
    return read_files(files, options, lower_with_variables, std::move(sections));
}

GpuSpec read_gpu_spec(const std::vector<std::string>& files, const LoadOptions& options) {
    return read_files(files, options, lower_gpu);
}

Inventory read_inventory(const std::vector<std::string>& files, const LoadOptions& options) {
    return read_files(files, options, lower_inventory);
}

}  // namespace tilebound::input
