#include "input/workload/model_files.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <fstream>
#include <utility>

#include "input/syntax/documents.hpp"
#include "input/syntax/named_files.hpp"
#include "input/syntax/sections.hpp"
#include "support/names.hpp"

namespace tilebound::input {
namespace {

namespace fs = std::filesystem;
using Kind = ModelFiles::Kind;

bool is_layer_file(const fs::path& path) { return has_ending(path, spec_endings()); }

/// An ONNX file opens with the tag of its version's field, which no text does.
bool is_onnx(const std::string& path) {
    constexpr int version_tag = 0x08;
    std::error_code unreadable;
    return has_ending(path, {".onnx"}) ||
           (fs::is_regular_file(path, unreadable) && std::ifstream(path, std::ios::binary).get() == version_tag);
}

bool is_config(const Node& root) {
    Keys keys{"model_type", "architectures", "text_config", "num_hidden_layers", "n_layer"};
    return std::ranges::any_of(keys, [&](std::string_view key) { return has_key(root, key); });
}

/// A shipped spec keeps its name beside a folder of results that is called after it.
bool is_folder(const std::string& path) {
    std::error_code unreadable;
    return fs::is_directory(path, unreadable) && !index_spelt(names_of(shipped_specs()), path);
}

std::string name_of(fs::path path) {
    std::error_code unreadable;
    if (path.filename() == "config.json") path = fs::absolute(path, unreadable).parent_path();
    if (fs::is_directory(path, unreadable)) return fs::canonical(path, unreadable).filename().string();
    while (is_layer_file(path) || has_ending(path, {".onnx"})) path.replace_extension();
    return path.filename().string();
}

/// With its numbers padded, so that `layer2` sorts before `layer10`.
std::string natural_key(const std::string& name) {
    constexpr std::size_t width = 20;
    std::string key;
    for (std::size_t at = 0; at < name.size();) {
        const std::size_t digits = std::min(name.find_first_not_of("0123456789", at), name.size()) - at;
        if (digits > 0 && digits < width) key.append(width - digits, '0');
        key += name.substr(at, std::max<std::size_t>(digits, 1));
        at += std::max<std::size_t>(digits, 1);
    }
    return key;
}

/// As an editor's own ending or a slip leaves it: 3.yaml.txt, 3.yam.
bool is_misnamed_layer(const fs::path& path) {
    return has_ending(path, {".yam", ".ymal", ".yalm", ".yamll", ".ayml", ".yal", ".aml"}) ||
           (has_ending(path, {".txt"}) && is_layer_file(path.stem()));
}

/// A file that the user also named is not a layer of the folder.
std::vector<std::string> layer_files(const std::string& folder, const std::vector<std::string>& named, Log& log) {
    std::vector<std::string> files;
    std::error_code unreadable;
    for (fs::directory_iterator each(folder, unreadable), end; each != end; each.increment(unreadable)) {
        const fs::path& path = each->path();
        const auto is_it = [&](const std::string& file) { return fs::equivalent(file, path, unreadable); };
        if (path.filename().string().starts_with('.') || each->is_directory(unreadable) ||
            std::ranges::any_of(named, is_it))
            continue;
        if (is_misnamed_layer(path))
            log.add({Severity::error,
                     {path.string()},
                     "this layer would be left out; end its name in .yaml, or move it out of the folder"});
        if (!is_layer_file(path)) continue;
        // The user named only the folder, and a link in it may lead anywhere.
        if (each->is_symlink(unreadable)) (void)open_named_spec(path, folder, {path.string()});
        files.push_back(path.string());
    }
    std::ranges::sort(files, {}, [](const std::string& file) { return std::pair(natural_key(file), file); });
    if (files.empty()) throw InputError("this folder has no layer files, such as 0.yaml, and no config.json", {folder});
    return files;
}

/// Removes the sections with these keys, and gives them.
std::vector<Entry> take(std::vector<Entry>& sections, const std::vector<std::string>& keys) {
    const auto wanted = [&](Entry section) { return index_spelt(keys, section.key->text).has_value(); };
    std::vector<Entry> taken;
    std::ranges::copy_if(sections, std::back_inserter(taken), wanted);
    std::erase_if(sections, wanted);
    return taken;
}

/// Sizes alone only complete the problem of another file.
bool gives_shape(Entry section) {
    return same_folded(section.key->text, "einsum") || has_key(*section.value, "shape") ||
           has_key(*section.value, "einsum");
}

class Sorter {
public:
    Sorter(Store& store, Log& log) : store_(store), log_(log) {}

    /// The path of each model. None after an error.
    std::vector<std::string> read(const std::vector<std::string>& files, const LoadOptions& options) {
        for (const std::string& file : files) add_path(file, files);
        for (const std::string& file : options.constraint_files) texts_.push_back({file, Use::constraints});
        std::vector<std::string> paths;
        paths.reserve(texts_.size());
        for (const Text& text : texts_) paths.push_back(text.path);
        Documents documents = read_documents(paths, options, store_, log_);
        const bool all_read = log_.errors() == 0;
        for (std::size_t i = 0; i < texts_.size(); ++i) {
            if (texts_[i].use != Use::layer) {
                add_text(texts_[i], documents.roots[i]);
            } else if (all_read) {
                add_layer(texts_[i], documents.roots[i], documents);
            }
        }
        if (log_.errors() > 0) return {};
        settle_problems();
        template_names_ = std::move(documents.template_names);
        std::vector<std::string> models;
        for (const ModelFiles& model : models_) models.push_back(model.path);
        return models;
    }

    std::optional<ModelFiles> only_model() {
        if (log_.errors() > 0 || !has_one_model()) return std::nullopt;
        ModelFiles& model = models_.front();
        model.families = take(design_, {"family"});
        model.design = std::move(design_);
        model.used_defines = std::move(template_names_);
        return std::move(model);
    }

private:
    enum class Use { named, constraints, layer };

    struct Text {
        std::string path{};
        Use use = Use::named;
        std::size_t model = 0;  ///< Of a layer.
    };

    struct Problems {
        std::string path{};
        std::vector<Entry> sections{};
    };

    ModelFiles& add_model(Kind kind, const std::string& path) {
        return models_.emplace_back(ModelFiles{kind, path, name_of(path)});
    }

    void add_path(const std::string& path, const std::vector<std::string>& named) {
        std::error_code unreadable;
        if (!is_folder(path)) {
            if (!is_onnx(path)) return texts_.push_back({path});
            log_.opened(add_model(Kind::onnx, path).path);
        } else if (const fs::path config = fs::path(path) / "config.json"; fs::exists(config, unreadable)) {
            // Hugging Face's cache links each file to one without an ending.
            if (fs::is_symlink(config, unreadable) &&
                fs::canonical(config, unreadable).parent_path().filename() != "blobs")
                (void)open_named_spec(config, path, {config.string()});
            texts_.push_back({config.string()});
        } else {
            for (const std::string& file : layer_files(path, named, log_))
                texts_.push_back({file, Use::layer, models_.size()});
            add_model(Kind::layers, path);
        }
    }

    /// A file of the folder that has no problem is in order only if it is a part of other files.
    void add_layer(const Text& text, const std::vector<const Node*>& roots, const Documents& documents) {
        std::vector<Entry> sections;
        add_sections(roots, false, sections, store_, log_);
        const bool has_problem = std::ranges::any_of(sections, [](Entry section) {
            return index_spelt({"problem", "einsum", "instance"}, section.key->text).has_value();
        });
        if (has_problem) {
            models_[text.model].parts.push_back({name_of(text.path), std::move(sections), roots.front()->at});
        } else if (!documents.includes(text.path)) {
            log_.add(
                {Severity::error, roots.empty() ? Place{text.path} : roots.front()->at.place(),
                 "this file has no 'problem', so a layer would be left out; correct it, or move it out of the folder"});
        }
    }

    void add_text(const Text& text, const std::vector<const Node*>& roots) {
        if (roots.empty()) return;
        if (text.use == Use::named && is_config(*roots.front())) {
            add_model(Kind::language_model, text.path).config = roots.front();
            return;
        }
        std::vector<Entry> sections;
        add_sections(roots, text.use == Use::constraints, sections, store_, log_);
        for (const Entry& network : take(sections, {"network"}))
            add_model(Kind::einsums, text.path).parts.push_back({.sections = {network}});
        std::vector<Entry> problem = take(sections, {"problem", "einsum", "instance"});
        const bool has_design = std::ranges::any_of(sections, is_architecture);
        if (!problem.empty()) (has_design ? defaults_ : problems_).push_back({text.path, std::move(problem)});
        design_.insert(design_.end(), sections.begin(), sections.end());
    }

    /// A problem in the file of the architecture is only its default, as in Timeloop's `top.yaml.jinja2`.
    void settle_problems() {
        const auto has_shape = [](const Problems& file) { return std::ranges::any_of(file.sections, gives_shape); };
        if (models_.empty() && std::ranges::none_of(problems_, has_shape))
            problems_.insert(problems_.begin(), defaults_.begin(), defaults_.end());
        std::stable_partition(problems_.begin(), problems_.end(), has_shape);
        for (const Problems& file : problems_) {
            if (&file == &problems_.front() || has_shape(file)) {
                ModelFiles& model = add_model(Kind::layers, file.path);
                model.parts.push_back({model.name, {}, file.sections.front().key->at});
            }
            std::vector<Entry>& sections = models_.back().parts.front().sections;
            sections.insert(sections.end(), file.sections.begin(), file.sections.end());
        }
    }

    bool has_one_model() {
        if (models_.empty()) {
            log_.error({},
                       "no file is a model; add an ONNX file, the config.json of a language model, a folder of layer "
                       "files, or a file with a 'network' or a 'problem'");
        } else if (models_.size() > 1) {
            const bool layers = models_[0].kind == Kind::layers && models_[1].kind == Kind::layers;
            log_.error({}, fmt::format("'{}' and '{}' are both models, and a run takes one{}", models_[0].path,
                                       models_[1].path, layers ? "; for several layer files, name their folder" : ""));
        }
        return models_.size() == 1;
    }

    Store& store_;
    Log& log_;
    std::vector<Text> texts_;
    std::vector<ModelFiles> models_;
    std::vector<Problems> problems_;
    std::vector<Problems> defaults_;
    std::vector<Entry> design_;
    std::set<std::string> template_names_;
};

}  // namespace

std::optional<ModelFiles> sort_files(const std::vector<std::string>& files, const LoadOptions& options, Store& store,
                                     Log& log) {
    Sorter sorter(store, log);
    sorter.read(files, options);
    return sorter.only_model();
}

std::vector<std::size_t> models_among(const std::vector<std::string>& files, const LoadOptions& options) {
    Store store;
    Log log(false);
    const std::vector<std::string> models = Sorter(store, log).read(files, options);
    log.finish();
    std::vector<std::size_t> found;
    for (std::size_t i = 0; i < files.size(); ++i) {
        const std::string config = (fs::path(files[i]) / "config.json").string();
        if (std::ranges::count(models, files[i]) + std::ranges::count(models, config) > 0) found.push_back(i);
    }
    return found;
}

}  // namespace tilebound::input
