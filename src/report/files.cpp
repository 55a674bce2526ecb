#include "report/files.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <cstdio>
#include <system_error>
#include <utility>

#include "tilebound/error.hpp"

namespace tilebound::report {
namespace {

namespace fs = std::filesystem;

[[noreturn]] void fail(std::string_view action, const fs::path& path, const std::error_code& why) {
    throw OutputError(fmt::format("cannot {} '{}': {}", action, path.string(), why.message()));
}

std::error_code last_error() { return {errno, std::generic_category()}; }

struct Draft {
    fs::path path;
    std::FILE* file;
};

/// A new file beside the target. Exclusive creation keeps apart the threads and processes that share a folder.
Draft open_draft(const fs::path& target) {
    for (std::size_t attempt = 0;; ++attempt) {
        fs::path path = target;
        path.replace_filename(fmt::format(".{}.{}-{}.tmp", target.filename().string(), getpid(), attempt));
        if (std::FILE* file = std::fopen(path.c_str(), "wbx")) return {path, file};
        if (errno != EEXIST) fail("write", target, last_error());
    }
}

/// Removes what killed runs left of these files. A draft that was written within the hour may be a live run's.
void remove_old_drafts(const fs::path& folder, const std::vector<File>& files) {
    const auto long_ago = fs::file_time_type::clock::now() - std::chrono::hours(1);
    std::error_code ignored;
    for (fs::directory_iterator each(folder, ignored), end; each != end; each.increment(ignored)) {
        const std::string name = each->path().filename().string();
        const auto is_its_draft = [&](const File& file) { return name.starts_with("." + file.name + "."); };
        if (name.ends_with(".tmp") && std::ranges::any_of(files, is_its_draft) &&
            each->last_write_time(ignored) < long_ago)
            fs::remove(each->path(), ignored);
    }
}

void make_folder(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    if (error) fail("make the folder", folder, error);
}

void write_whole(const fs::path& target, const File& file) {
    Draft draft = open_draft(target);
    const Writer write = [&](std::string_view text) {
        if (std::fwrite(text.data(), 1, text.size(), draft.file) != text.size()) fail("write", target, last_error());
    };
    std::error_code error;
    try {
        file.text ? write(*file.text) : file.pieces(write);
        if (std::fclose(std::exchange(draft.file, nullptr)) != 0) fail("write", target, last_error());
        fs::rename(draft.path, target, error);
        if (error) fail("write", target, error);
    } catch (...) {
        if (draft.file != nullptr) std::fclose(draft.file);
        fs::remove(draft.path, error);
        throw;
    }
}

void remove_stale(const fs::path& file) {
    std::error_code error;
    fs::remove(file, error);
    if (error) fail("remove", file, error);
}

}  // namespace

std::vector<fs::path> write_files(const fs::path& folder, const std::vector<File>& files) {
    make_folder(folder);
    remove_old_drafts(folder, files);
    std::vector<fs::path> written;
    for (const File& file : files) {
        if (file.text || file.pieces) {
            write_whole(written.emplace_back(folder / file.name), file);
        } else {
            remove_stale(folder / file.name);
        }
    }
    return written;
}

}  // namespace tilebound::report
