// `energy_tests "[sram]" -s` shows the errors that docs/accuracy.md quotes.
#include "energy/builtin/sram_model.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <fstream>
#include <set>
#include <sstream>

#include "common/catch.hpp"

using namespace tilebound::energy::builtin;

namespace {

std::vector<SramSample> samples_in(const std::string& name) {
    std::ostringstream text;
    text << std::ifstream(TILEBOUND_SOURCE_DIR "/tests/data/" + name).rdbuf();
    return sram_samples(DataTable(text.str()));
}

struct Trial {
    SramFigures estimated;
    SramFigures reference;
};

std::vector<Trial> trials(const SramModel& model, const std::vector<SramSample>& samples) {
    std::vector<Trial> all;
    all.reserve(samples.size());
    for (const auto& sample : samples) all.push_back({model(sample.shape), sample.figures});
    return all;
}

/// Leaves out each group of the shipped samples in turn. Group 0 always stays in.
template <class Group>
std::vector<Trial> cross_validated(Group group_of) {
    const auto samples = sram_samples(shipped_table("sram"));
    std::set<double> groups;
    for (std::size_t i = 0; i < samples.size(); ++i) groups.insert(group_of(i, samples[i].shape));
    groups.erase(0);
    std::vector<Trial> all;
    for (const double group : groups) {
        std::vector<SramSample> kept;
        std::vector<SramSample> left_out;
        for (std::size_t i = 0; i < samples.size(); ++i) {
            (group_of(i, samples[i].shape) == group ? left_out : kept).push_back(samples[i]);
        }
        for (const auto& trial : trials(SramModel(kept), left_out)) all.push_back(trial);
    }
    return all;
}

void check_errors(const std::vector<Trial>& all, double median_limit = 0.10) {
    REQUIRE(all.size() >= 25);
    std::string report = fmt::format("errors of {} (read, write, leakage, area):", all.size());
    bool within = true;
    for (const auto figure :
         {&SramFigures::read_pj, &SramFigures::write_pj, &SramFigures::leakage_mw, &SramFigures::area_um2}) {
        std::vector<double> errors;
        errors.reserve(all.size());
        for (const auto& trial : all) errors.push_back(std::abs(trial.estimated.*figure / trial.reference.*figure - 1));
        std::sort(errors.begin(), errors.end());
        const double median = errors[errors.size() / 2];
        const double tail = errors[errors.size() * 9 / 10];
        report += fmt::format(" {:.1f}/{:.1f}", 100 * median, 100 * tail);
        within = within && median <= median_limit && tail <= 0.30;
    }
    INFO(report);
    CHECK(within);
}

}  // namespace

TEST_CASE("CACTI runs that had no part in the model are met within 10%, and 30% at the 90th percentile", "[sram]") {
    check_errors(trials(shipped_sram_model(), samples_in("sram_held_out.csv")));
}

TEST_CASE("small arrays and other nodes agree with Accelergy's CACTI plug-in", "[sram]") {
    check_errors(trials(shipped_sram_model(), samples_in("sram_scaled.csv")));
}

TEST_CASE("the SRAM model follows its own samples", "[sram]") {
    check_errors(trials(shipped_sram_model(), sram_samples(shipped_table("sram"))));
}

TEST_CASE("a tenth of the samples is predicted from the rest", "[sram]") {
    check_errors(cross_validated([](std::size_t i, const SramShape&) { return static_cast<double>(i % 10 + 1); }));
}

TEST_CASE("a whole width is predicted from those around it", "[sram]") {
    check_errors(cross_validated(
        [](std::size_t, const SramShape& shape) { return shape.width > 32 && shape.width < 2048 ? shape.width : 0; }));
}

TEST_CASE("a whole depth is predicted from those around it", "[sram]") {
    check_errors(cross_validated([](std::size_t, const SramShape& shape) {
        return shape.depth > 64 && shape.depth < 196608 ? shape.depth : 0;
    }));
}

// This is harder than any real query, since every power of two up to 32 has samples and others are rounded up.
TEST_CASE("a whole number of banks is predicted within 15% from those around it", "[sram]") {
    check_errors(cross_validated([](std::size_t, const SramShape& shape) {
                     return shape.banks > 1 && shape.banks < 32 ? shape.banks : 0;
                 }),
                 0.15);
}

TEST_CASE("four times the rows make an SRAM larger and no more than 1% cheaper, inside the samples or out") {
    for (const double nm : {7, 28, 45, 130}) {
        for (const double width : {1, 16, 72, 512, 8192}) {
            SramFigures before;
            for (double depth = 1; depth < 1e8; depth *= 4) {
                const auto figures = shipped_sram_model()({nm, width, depth});
                CAPTURE(nm, width, depth);
                // The reads of a very wide and shallow array hardly depend on its depth.
                CHECK(figures.read_pj > 0.99 * before.read_pj);
                CHECK(figures.write_pj > before.write_pj);
                CHECK(figures.area_um2 > before.area_um2);
                before = figures;
            }
        }
    }
}

TEST_CASE("banks are rounded up to a power of two") {
    const auto& model = shipped_sram_model();
    CHECK(model({45, 64, 8192, 25}).read_pj == model({45, 64, 8192, 32}).read_pj);
}
