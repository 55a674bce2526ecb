// A program against release 0.1, which every later release must compile and run. It calls each function, and names the
// fields of each input in their order. It runs in a copy of this release's folder.
#include <iostream>
#include <sstream>
#include <tilebound/tilebound.hpp>

namespace tb = tilebound;

namespace {

void require(bool holds, const std::string& claim) {
    if (!holds) throw std::runtime_error("it no longer holds that " + claim);
}

template <class Output>
void report(const Output& output) {
    require(!to_text(output).empty() && !to_json(output).empty() && !save(output, "out").empty(), "results are saved");
}

struct NoOpinion final : tb::Estimator {
    [[nodiscard]] std::optional<tb::Estimate> estimate(const tb::EstimateQuery& query) const override {
        if (query.class_name != "unheard_of" || query.attributes.empty() || query.actions.empty()) return std::nullopt;
        return tb::Estimate{
            .specificity = 1, .area_um2 = 1, .actions = {{{"read", {}}, 1}}, .source = "", .warnings = {}};
    }
    [[nodiscard]] std::vector<std::string> files() const override { return {}; }
};

tb::Spec in_code() {
    const tb::Level dram{.name = "DRAM",
                         .instances = 1,
                         .mesh_x = 1,
                         .capacity = {},
                         .word_bits = 8,
                         .tensor_word_bits = {},
                         .block_size = 1,
                         .cluster_size = 1,
                         .read_bandwidth = 8,
                         .write_bandwidth = 8,
                         .shared_bandwidth = 8,
                         .prices = {.read_pj = 100, .write_pj = 100, .update_pj = 100, .leak_pj = 0},
                         .area_um2 = 0,
                         .wires = tb::Wires{.hop_pj = 0, .router_pj = 0, .ingress_pj = 0, .add_pj = 0, .copy_pj = 0},
                         .tensor_rules = {{"A",
                                           {.reuse = true,
                                            .multicast = true,
                                            .forwarding = true,
                                            .coalesce = true,
                                            .read_first_update = false,
                                            .bandwidth_scale = 1}}},
                         .latency = 0,
                         .power_gated_at = {},
                         .buffers = 1,
                         .access_latency = 0,
                         .transfer_overhead = 0};
    const tb::Compute units{.name = "MAC",
                            .instances = 2,
                            .mesh_x = 2,
                            .compute_pj = 1,
                            .leak_pj = 0,
                            .area_um2 = 5,
                            .power_gated_at = {},
                            .interval = 1,
                            .latency = 1};
    return {
        .problem = {.name = "sum",
                    .dimensions = {{"m", 8}},
                    .tensors = {{.name = "A", .ranks = {{{"m", 1}}}}, {.name = "Z", .ranks = {{}}, .output = true}}},
        .architecture = {.levels = {dram}, .compute = units, .cycle_seconds = 1e-9},
        .constraints =
            {.factors = {{.level = "DRAM", .kind = tb::LoopKind::spatial, .dimension = "m", .least = 1, .most = 2}},
             .orders = {{.level = "DRAM", .kind = tb::LoopKind::temporal, .innermost = {"m"}, .split = {}}},
             .keeps = {{.level = "DRAM", .tensor = "A", .keep = true}},
             .utilizations = {{.least_units = 1}}},
        .mapping = tb::Mapping{.levels = {{.level = "DRAM",
                                           .temporal = {{.dimension = "m", .trips = 4, .residual = {}}},
                                           .spatial_x = {{"m", 2}},
                                           .spatial_y = {},
                                           .bypass = {}}}},
        .objectives = {tb::Objective::delay, tb::Objective::energy, tb::Objective::edp,
                       tb::Objective::last_level_accesses},
        .warnings = {},
        .components = {},
        .timeloop = {.model_prefix = "a", .mapper_prefix = "b", .threads = 0},
        .sparsity = {
            .densities = {{"A", {.kind = tb::Density::Kind::uniform, .share = 0.5, .band_width = 0, .nonzeros = {}}}},
            .levels = {},
            .compute = {.gating = false, .skipping = false, .gated_pj = {}, .skipped_pj = {}}}};
}

void one_layer(const tb::Spec& spec) {
    const tb::Result given = tb::evaluate(spec, *spec.mapping, {.forwarding = true, .counting = tb::Counting::exact});
    const tb::TensorResult& read = given.levels.at(0).tensors.at(0);
    require(given.cycles == 4 && given.computes == 8 && given.area_um2 == 10 && given.utilization == 1 &&
                given.bottleneck == given.compute.name && read.reads == 8 && read.fills + read.updates == 0 &&
                read.tile == 8 && read.instances == 1 && read.energy_pj == 800,
            "two units sum eight words in four cycles");
    const tb::Result best = tb::search(
        spec, {.objective = tb::objective_named("delay"),
               .tie_breakers = {},
               .time_limit = 100,
               .threads = 1,
               .seed = 1,
               .forwarding = true,
               .progress =
                   [](const tb::SearchProgress& now) { require(now.seconds >= 0 && now.evaluated >= 0, "time runs"); },
               .stop = {},
               .strategy = tb::Strategy::exact,
               .gap = 0,
               .work_limit = {},
               .remainders = false,
               .top = 2,
               .pareto = true,
               .capacity_curve = {},
               .counting = tb::Counting::timeloop});
    const tb::SearchReport& proof = best.search.value();
    require(proof.status == tb::SearchStatus::optimal && proof.value == 4 && proof.bound == 4 && proof.gap == 0 &&
                to_text(proof.objective) == "delay" && proof.pareto->mappings.at(0).cycles == 4,
            "four cycles are the fewest");
    const tb::Simulation run =
        tb::simulate(spec, best.mapping,
                     {.forwarding = true, .values = true, .full = false, .timeline_steps = 4, .seed = 1, .stop = {}});
    require(run.outputs_match.value() && run.bound_cycles == 4 && run.busy_cycles == 4, "the sum is right");
    require(tb::rerank(spec, *proof.top).mappings.at(0).simulated_cycles >= 4, "a list is simulated");
    std::ostringstream trace;
    tb::write_dram_trace(
        spec, best.mapping, trace,
        {.format = tb::DramTraceFormat::ramulator2, .request_bytes = 64, .forwarding = true, .stop = {}});
    require(trace.str().starts_with("LD") && !tb::explain(spec, best.mapping).empty() &&
                !tb::to_yaml(best.mapping, spec.problem, best.levels).empty() &&
                !tb::to_chrome_trace(run.timeline, 1e-9).empty() && !tb::save_as_timeloop(spec, best, "out").empty(),
            "a mapping is written out");
    report(best);
    report(run);
}

void on_a_device(const tb::Spec& spec) {
    tb::Device device({.cycle_seconds = 1e-9,
                       .link_bytes_per_second = 1e9,
                       .link_latency_seconds = 0,
                       .launch_seconds = 0,
                       .forwarding = true,
                       .clock = {},
                       .stop = {}});
    const tb::DeviceTensor in = device.allocate("in", 8, 32);
    const tb::DeviceTensor out = device.allocate("out", 1);
    std::vector<float> sum(1);
    device.label("sum");
    device.copy_in(in, std::vector<float>(8, 2));
    device.wait(device.launch(spec, *spec.mapping, {{"A", in}, {"Z", out}}, tb::Blocking::no));
    device.copy_out(out, sum);
    device.wait();
    require(sum[0] == 16 && device.timeline().accelerator_cycles >= 4, "the device sums");
}

void from_files() {
    const tb::LoadOptions options{.constraint_files = {},
                                  .strict = false,
                                  .for_search = false,
                                  .estimators =
                                      {
                                          std::make_shared<NoOpinion>(),
                                          tb::table_estimator("prices.csv"),
                                      },
                                  .defines = {},
                                  .texts = {}};
    static_cast<void>(tb::program_estimator({"never-run"}, tb::default_estimator_seconds));
    const tb::Spec spec = tb::load({"arch.yaml", "prob.yaml", "map.yaml"}, options);
    report(tb::estimate_energy({"arch.yaml"}, options));
    require(!tb::shipped_specs().at(0).text.empty(), "specs are shipped");

    const tb::WorkloadOptions workload{.precision = {},
                                       .weight_precision = {},
                                       .weight_density = {},
                                       .activation_density = {},
                                       .phase = tb::WorkloadOptions::Phases::both,
                                       .batch = 1,
                                       .context = 1024};
    const tb::NetworkOptions on_chip{
        .search = {},
        .fuse = false,
        .progress = [](std::int64_t, std::int64_t) {},
        .chip = {.schedule = tb::Schedule::kernel, .cores = 2, .inputs = 1, .expert_skew = 1, .scaling = false}};
    const tb::NetworkResult network =
        tb::map_network(tb::load_network({"tpu", "chip.yaml", "network.yaml"}, {}, workload), on_chip);
    require(network.computes == 2 * 4 * 4 * 4 && network.layers.size() == 3 && network.chip->core_sites.size() == 2 &&
                network.chip->cycle_split.compute > 0,
            "a network is placed");
    report(network);

    const tb::SweepResult designs =
        tb::sweep({.files = {"arch.yaml", "prob.yaml"},
                   .axes = {{.name = "RF.depth", .values = {"4", "8"}}},
                   .max_area_um2 = 1e4,
                   .max_power_w = 10,
                   .prune = true,
                   .load = options,
                   .workload = workload,
                   .network = {.search = {.objective = tb::Objective::delay}}},
                  {.folder = "designs", .shard = 1, .shards = 1, .progress = [](const tb::SweepProgress&) {}});
    tb::merge_sweeps({"designs"}, "merged").for_each_design([](const tb::DesignResult& design) {
        require(design.area_um2 == 2000 && !to_text(design.status).empty(), "four PEs take 2,000 um2");
    });
    to_json(designs, [](std::string_view) {});
    require(designs.finished == designs.total && designs.front.at(0).workloads.at(0).cycles == 12, "a sweep ends");
    report(designs);

    const tb::CalibrateOptions fit{
        .free = {"fixed_cycles"}, .simulated = false, .forwarding = true, .hold_out = 0, .seed = 1, .stop = {}};
    const tb::Calibration found = tb::calibrate(
        {{.name = "one", .spec = spec, .mapping = *spec.mapping, .figures = {{"cycles", 20}}, .held_out = {}}}, fit);
    require(found.worst_error == 0 && tb::evaluate(tb::calibrated(spec, found), *spec.mapping).cycles == 20,
            "a delay is fitted");
    tb::save_probes(tb::probes(spec), "probes");
    require(!tb::load_measurements("probes/probes.csv", {"arch.yaml"}).runs.empty(), "probes are read back");
    report(found);
}

void beside_gpus() {
    const tb::Gpu gpu = tb::load_gpu({"gpu.yaml"}).gpu;
    const tb::GpuKernel kernel = tb::gpu_kernel(
        tb::einsum("C[m,n] += A[m,k] * B[k,n]", {{"m", 128}, {"n", 128}, {"k", 8}}),
        {.precision = tb::GpuPrecision::fp32,
         .tensor_cores = false,
         .tiling = tb::GpuTiling{
             .m = 128, .n = 128, .k = 8, .warp_m = 32, .warp_n = 64, .stages = 2, .split_k = 1, .slices = 1}});
    const tb::GpuPrediction time = tb::predict(kernel, gpu);
    require(time.flops == 2 * 128 * 128 * 8 && time.cpi.total() > 0 && gpu.peak_flops(tb::GpuPrecision::fp32) > 0 &&
                tb::load_gpu_traces("kernel-1.traceg").kernels.size() == 1,
            "a kernel is timed");
    report(tb::GpuReport{.name = "gemm", .runs = {{.gpu = gpu, .defines = {}, .kernels = {time}}}, .warnings = {}});
    const tb::Roofline roofs = tb::roofline(
        {"profile.csv"},
        {.device = gpu, .ceilings = {}, .tensor_factor = {}, .per_launch = false, .overlays = {"model/result.json"}});
    require(roofs.kernels.at(0).amounts.of(tb::Roof::dram) == 12.6e6 && !tb::to_svg(roofs).empty() &&
                tb::ncu_command({"a"}).starts_with("ncu"),
            "a profile is read");
    report(roofs);
}

void petri_nets() {
    const tb::petri::Net net{
        .constants = {{"n", 10}},
        .places =
            {{.name = "jobs", .fields = {}, .tokens = {{.values = {}, .copies = 3}}, .capacity = {}, .resource = false},
             {.name = "done"}},
        .transitions = {
            {.name = "work",
             .inputs = {{.place = "jobs", .weight = "1", .guard = "1", .threshold = "0", .inhibitor = false}},
             .outputs = {{.place = "done", .count = "1", .fields = {}, .from = ""}},
             .delay = "n",
             .interval = "2"}}};
    require(tb::petri::run(net, {.max_firings = 10, .stop = {}}).cycles == 2 * 2 + 10, "three jobs overlap");
    report(tb::petri::run(tb::petri::load("net.yaml", {{"width", "8"}})));
}

}  // namespace

int main() {
    static_assert(std::is_base_of_v<tb::Error, tb::MappingError> && std::is_base_of_v<tb::Error, tb::OutputError> &&
                  std::is_base_of_v<tb::Error, tb::Interrupted> && std::is_base_of_v<tb::Error, tb::InternalError>);
    one_layer(in_code());
    on_a_device(in_code());
    from_files();
    beside_gpus();
    petri_nets();
    try {
        static_cast<void>(tb::load({"missing.yaml"}));
    } catch (const tb::InputError& error) {
        const tb::Diagnostic& fault = error.diagnostics().at(0);
        if (fault.severity == tb::Severity::error && to_text(fault).starts_with(fault.place.file))
            std::cout << "All of 0.1 works\n";
    }
}
