#include "support/settings.hpp"

#include <filesystem>

namespace tilebound {

const char* release() { return TILEBOUND_VERSION; }

Settings settings_of(std::set<std::string> opened, const LoadOptions& options) {
    namespace fs = std::filesystem;
    for (const auto& estimator : options.estimators) {
        for (std::string& file : estimator->files()) opened.insert(std::move(file));
    }
    std::error_code error;
    std::erase_if(opened, [&](const std::string& name) {
        return options.texts.contains(name) || !fs::exists(name, error) || fs::is_directory(name, error);
    });
    return {{opened.begin(), opened.end()}, fs::current_path(error).string(), options.defines};
}

void add_precisions(Settings& to, const WorkloadOptions& from) {
    to.precision = from.precision;
    to.weight_precision = from.weight_precision;
    to.kv_precision = from.kv_precision;
}

void add_sizes(Settings& to, const Settings& from) {
    for (const auto member : {&Settings::batch, &Settings::context, &Settings::generate}) {
        if (from.*member) to.*member = from.*member;
    }
}

void add_files(Settings& to, const Settings& from) {
    if (to.folder.empty()) to.folder = from.folder;
    std::set<std::string> all(to.files.begin(), to.files.end());
    for (const std::string& file : from.files)
        all.insert(from.folder == to.folder ? file : (std::filesystem::path(from.folder) / file).string());
    to.files.assign(all.begin(), all.end());
}

}  // namespace tilebound
