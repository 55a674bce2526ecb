// Prices a class of memory with a formula of its own, and leaves the rest to a table:
//   own_estimator prices.csv arch.yaml action_counts.yaml
#include <iostream>
#include <tilebound/tilebound.hpp>

class FlatMemory final : public tilebound::Estimator {
public:
    [[nodiscard]] std::optional<tilebound::Estimate> estimate(const tilebound::EstimateQuery& query) const override {
        if (query.class_name != "my_sram") return std::nullopt;
        const auto width = query.attributes.find("width");
        const double* bits = width == query.attributes.end() ? nullptr : std::get_if<double>(&width->second);
        if (bits == nullptr) throw tilebound::InputError("my_sram needs a width in bits");

        // More specific than any row of the table, which still gives the area and the other actions.
        tilebound::Estimate estimate{.specificity = 100, .source = "half a picojoule a bit"};
        const std::vector<tilebound::Action> usual{{"read"}, {"write"}};
        for (const tilebound::Action& action : query.actions.empty() ? usual : query.actions) {
            if (action.name == "read" || action.name == "write") estimate.actions.push_back({action, 0.5 * *bits});
        }
        return estimate;
    }
};

int main(int argc, char** argv) {
    if (argc < 3) {
        std::cerr << "usage: own_estimator TABLE FILES...\n";
        return 2;
    }
    try {
        const tilebound::LoadOptions options{
            .estimators = {std::make_shared<FlatMemory>(), tilebound::table_estimator(argv[1])}};
        std::cout << tilebound::to_text(tilebound::estimate_energy({argv + 2, argv + argc}, options));
    } catch (const tilebound::Error& error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}
