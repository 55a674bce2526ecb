// The fuzzer's targets on their seeds, which include an input for each kind of fault that it has found.
#include <fstream>
#include <sstream>

#include "common/catch.hpp"
#include "common/folder.hpp"
#include "targets.hpp"

TEST_CASE("every seed, whole or cut short anywhere, is read or refused as bad input") {
    namespace fs = std::filesystem;
    const Folder scratch;
    for (const auto& [name, target] : tilebound::fuzz::targets()) {
        int seeds = 0;
        for (const fs::directory_entry& seed :
             fs::directory_iterator(fs::path(TILEBOUND_SOURCE_DIR) / "fuzz/seeds" / name)) {
            std::ostringstream read;
            read << std::ifstream(seed.path(), std::ios::binary).rdbuf();
            const std::string bytes = read.str();
            for (std::size_t cut = 0; cut <= bytes.size(); cut += 1 + bytes.size() / 24) {
                INFO(seed.path() << " without its last " << cut << " bytes");
                CHECK_NOTHROW(target(bytes.substr(0, bytes.size() - cut), scratch.path()));
            }
            ++seeds;
        }
        CHECK(seeds > 0);
    }
}
