#include "explore/sweep/inputs.hpp"

#include <fmt/core.h>

#include <boost/crc.hpp>
#include <fstream>
#include <sstream>
#include <vector>

#include "support/names.hpp"

namespace tilebound::explore {
namespace {

/// CRC-64/XZ.
std::string checksum_of(std::istream&& in) {
    boost::crc_optimal<64, 0x42F0E1EBA9EA3693, ~std::uint64_t{0}, ~std::uint64_t{0}, true, true> crc;
    std::vector<char> block(1 << 16);
    while (in.read(block.data(), std::ssize(block)) || in.gcount() > 0)
        crc.process_bytes(block.data(), static_cast<std::size_t>(in.gcount()));
    return fmt::format("{:016x}", crc.checksum());
}

}  // namespace

std::string Inputs::checksum(const std::string& name) {
    namespace fs = std::filesystem;
    if (const auto held = options_.texts.find(name); held != options_.texts.end())
        return checksum_of(std::istringstream(held->second));
    std::error_code error;
    if (!fs::is_regular_file(name, error)) {
        const std::vector<ShippedSpec> specs = shipped_specs();
        const auto shipped = index_spelt(names_of(specs), name);
        return shipped ? checksum_of(std::istringstream(specs[*shipped].text)) : "";
    }
    const std::uintmax_t size = fs::file_size(name, error);
    const fs::file_time_type written = fs::last_write_time(name, error);
    const std::lock_guard lock(mutex_);
    Known& known = known_[name];
    if (known.checksum.empty() || known.size != size || known.written != written)
        known = {size, written, checksum_of(std::ifstream(name, std::ios::binary))};
    return known.checksum;
}

Checksums Inputs::checksums(std::set<std::string> names) {
    for (const auto& estimator : options_.estimators) {
        for (std::string& file : estimator->files()) names.insert(std::move(file));
    }
    Checksums all;
    for (const std::string& name : names) {
        if (std::string sum = checksum(name); !sum.empty()) all.emplace(name, std::move(sum));
    }
    return all;
}

}  // namespace tilebound::explore
