// The settings of a result, from what was read to make it.
#pragma once

#include <set>
#include <string>

#include "tilebound/network.hpp"
#include "tilebound/spec.hpp"

namespace tilebound {

/// As `--version` prints it.
[[nodiscard]] const char* release();

/// With the plug-ins' files. Names that are no files, such as those of shipped specs, are left out.
[[nodiscard]] Settings settings_of(std::set<std::string> opened, const LoadOptions& options = {});

void add_precisions(Settings& to, const WorkloadOptions& from);

/// The batch, the context and the new tokens, where `from` has them.
void add_sizes(Settings& to, const Settings& from);

/// Adds the files that `to` lacks, and keeps them sorted.
void add_files(Settings& to, const Settings& from);

}  // namespace tilebound
