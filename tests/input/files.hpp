// A small valid spec, and ways to load edited copies of it from real files.
#pragma once

#include <string>
#include <vector>

#include "common/catch.hpp"
#include "common/folder.hpp"
#include "tilebound/spec.hpp"

namespace tilebound::test {

inline const std::string conv1d = R"(problem:
  shape:
    name: conv1d
    dimensions: [K, R, P]
    coefficients: [{name: Stride, default: 1}]
    data_spaces:
      - {name: Weights, projection: [[[K]], [[R]]]}
      - {name: Inputs, projection: [[[R], [P, Stride]]]}
      - {name: Outputs, projection: [[[K]], [[P]]], read_write: true}
  instance: {K: 8, R: 3, P: 16}
)";

inline const std::string design = R"(architecture:
  version: 0.3
  subtree:
    - name: system
      attributes: {datawidth: 8, technology: 45nm}
      local:
        - {name: DRAM, class: DRAM, attributes: {width: 64}}
      subtree:
        - name: PE[0..5]
          attributes: {meshX: 3}
          local:
            - {name: Buffer, class: SRAM, attributes: {depth: 64, width: 32}}
            - {name: 'MAC[1..2]', class: intmac}
)";

inline const std::string tables = R"(ERT:
  tables:
    - {name: system.DRAM, actions: [{name: read, energy: 200}, {name: write, energy: 210}]}
    - {name: 'system.PE[0..5].Buffer', actions: [{name: read, energy: 6}, {name: write, energy: 7}]}
    - {name: 'system.PE[0..5].MAC[1..2]', actions: [{name: compute, energy: 1}, {name: leak, energy: 1e-3}]}
ART:
  tables: [{name: DRAM, area: 0}, {name: Buffer, area: 500}, {name: MAC, area: 30}]
)";

inline const std::string whole = conv1d + design + tables;

inline std::string edited(std::string text, const std::string& from, const std::string& to) {
    const std::size_t at = text.find(from);
    REQUIRE(at != std::string::npos);
    return text.replace(at, from.size(), to);
}

inline Spec loaded(const std::string& text, const LoadOptions& options = {}) {
    return load({Folder().write("in.yaml", text)}, options);
}

/// Loads a text that must give no warning.
inline Spec clean(const std::string& text) { return loaded(text, {.strict = true}); }

inline std::string warnings(const Spec& spec) {
    std::string text;
    for (const Diagnostic& warning : spec.warnings) text += to_text(warning) + "\n";
    return text;
}

inline std::string refusal(const std::string& text) {
    try {
        (void)loaded(text);
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

}  // namespace tilebound::test
