// Maps the problem in the files named, or the shipped specs: from_files eyeriss resnet18-conv2
#include <iostream>
#include <tilebound/tilebound.hpp>

int main(int argc, char** argv) {
    try {
        const auto spec = tilebound::load({argv + 1, argv + argc});
        const auto best = tilebound::search(spec, {.objective = tilebound::Objective::delay});
        std::cout << tilebound::to_text(best);
        if (best.search->status == tilebound::SearchStatus::infeasible) return 1;

        const auto again = tilebound::evaluate(spec, best.mapping);
        std::cout << "\nPriced again: " << again.cycles << " cycles\n";
    } catch (const tilebound::Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
