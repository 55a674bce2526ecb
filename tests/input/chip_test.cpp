// The `chip` section, and the two shipped chips.
#include <set>

#include "input/files.hpp"
#include "tilebound/network.hpp"

using namespace tilebound;
using namespace tilebound::test;

namespace {

const std::string mesh = R"(variables: {side: 4}
chip:
  version: 1
  columns: side
  rows: side - 1
  torus: true
  without_core: [[1, 2], {column: 0}]
  link: {bandwidth: 8 * side, latency: 2, energy: 0.5}
  core_bandwidth: 16
  message_latency: 7
  ports:
    - {at: [columns - 1, 1], bandwidth: 4 GB/s}
  memory_size: 1.5 MiB
  chips: 2
  chip_link: {bandwidth: 3, latency: 100}
)";

NetworkSpec network_on(std::vector<std::string> files, const LoadOptions& options = {.strict = true}) {
    files.emplace_back(TILEBOUND_SOURCE_DIR "/examples/networks/attention.yaml");
    return load_network(files, options);
}

Chip chip_of(const std::string& text, const LoadOptions& options = {.strict = true}) {
    return network_on({"eyeriss", Folder().write("mesh.yaml", text)}, options).chip.value_or(Chip{});
}

std::int64_t cores_of(const Chip& chip) {
    std::set<std::pair<std::int64_t, std::int64_t>> empty;
    for (const Site site : chip.without_core) empty.emplace(site.x, site.y);
    return chip.columns * chip.rows - std::ssize(empty);
}

}  // namespace

TEST_CASE("a chip in its own file is read with its expressions and units") {
    const Chip chip = chip_of(mesh);
    CHECK(chip.columns == 4);
    CHECK(chip.rows == 3);
    CHECK(chip.torus);
    CHECK(chip.without_core == std::vector<Site>{{1, 2}, {0, 0}, {0, 1}, {0, 2}});
    CHECK(chip.link.bandwidth == 32);
    CHECK(chip.link.latency == 2);
    CHECK(chip.link.energy_pj == 0.5);
    CHECK(chip.core_bandwidth == 16);
    CHECK(chip.message_latency == 7);
    REQUIRE(chip.ports.size() == 1);
    CHECK(chip.ports[0].site == Site{3, 1});
    CHECK(std::abs(chip.ports[0].bandwidth - 4e9 * 5e-9) < 1e-9);
    CHECK(chip.memory_bytes == 3 << 19);
    CHECK(chip.chips == 2);
    CHECK(chip.chip_link.bandwidth == 3);
    CHECK(chip.chip_link.latency == 100);
}

TEST_CASE("a define resizes a chip, and moves a port that is placed by its size") {
    const Chip chip = chip_of(mesh, {.strict = true, .defines = {{"side", "6"}}});
    CHECK(cores_of(chip) == 5 * 5 - 1);
    CHECK(chip.ports.at(0).site == Site{5, 1});
}

TEST_CASE("chips are joined as cores are unless the description says otherwise") {
    CHECK(chip_of(edited(mesh, "  chip_link: {bandwidth: 3, latency: 100}\n", "")).chip_link.bandwidth == 32);
}

TEST_CASE("a fault in a chip is reported at its line") {
    struct Fault {
        std::string from{}, to{}, line{}, message{};
    };
    const std::vector<Fault> faults{
        {"version: 1", "version: 2", "3", "the only version"},
        {"columns: side", "columns: 0", "4", "columns must be from 1"},
        {"side - 1", "sid - 1", "5", "did you mean 'side'"},
        {"[1, 2]", "[1, 3]", "7", "the row must be from 0 to 2"},
        {"[1, 2]", "[1]", "7", "a column and a row"},
        {"{column: 0}", "{column: 0, row: 0}", "7", "expected a place"},
        {"bandwidth: 8 * side, ", "", "8", "'link' has no 'bandwidth'"},
        {"energy: 0.5", "energy: -1", "8", "at least 0"},
        {"core_bandwidth: 16", "core_bandwidth: 16 GB", "9", "a rate such as"},
        {"columns - 1", "columns", "12", "the column must be from 0 to 3"},
        {"\n    - {at: [columns - 1, 1], bandwidth: 4 GB/s}\n", " []\n", "11", "needs a port"},
        {"1.5 MiB", "1e30", "13", "a size such as"},
        {"memory_size", "memory_sise", "13", "did you mean 'memory_size'"},
        {"chips: 2", "chips: 20000", "2", "the limit is"},
        {"[1, 2]", "{row: 0}, {row: 1}, {row: 2}", "2", "no router has a core"},
    };
    for (const Fault& fault : faults) {
        INFO(fault.to);
        CHECK_THROWS_WITH(chip_of(edited(mesh, fault.from, fault.to)),
                          mentions("mesh.yaml:" + fault.line + ":") && mentions(fault.message));
    }
}

TEST_CASE("a design without the section has no chip") { CHECK_FALSE(network_on({"eyeriss"}).chip); }

TEST_CASE("the shipped chips have their namesakes' cores and SRAM") {
    const auto check = [](const std::string& name, std::int64_t cores, std::int64_t kibibytes) {
        CHECK(cores_of(network_on({name}).chip.value_or(Chip{})) == cores);
        CHECK(load({name, "gpt2-ffn"}, {.strict = true}).architecture.levels[1].capacity == kibibytes * 1024 / 2);
    };
    check("wormhole", 80, 1464);
    check("ipu", 1472, 624);
}
