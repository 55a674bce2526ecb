// libFuzzer's entry. The program is started with --target=NAME, in a scratch folder.
#include <cstdint>
#include <cstdlib>
#include <iostream>
#include <string_view>

#include "targets.hpp"

namespace {

const tilebound::fuzz::Target* chosen = nullptr;

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* argc, char*** argv) {
    for (const auto& [name, target] : tilebound::fuzz::targets()) {
        for (int i = 1; i < *argc; ++i) {
            if ((*argv)[i] == "--target=" + name) chosen = &target;
        }
    }
    if (chosen != nullptr) return 0;
    std::cerr << "give --target=NAME, with the name of a folder in fuzz/seeds\n";
    std::exit(2);
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    (*chosen)(std::string(data, data + size), ".");
    return 0;
}
