#include "input/syntax/cfg.hpp"

#include "input/files.hpp"
#include "input/syntax/yaml.hpp"

namespace tilebound::test {
namespace {

std::string cfg_fault(const Folder& folder, const std::string& text) {
    try {
        (void)load({folder.write("in.cfg", text), folder.write("rest.yaml", design + tables)});
    } catch (const InputError& error) {
        return error.what();
    }
    return "no error";
}

TEST_CASE("a .cfg file gives the same tree as YAML, with integers of 64 bits") {
    input::Store store;
    const input::Source cfg("a.cfg", R"(# @include "none"
        a : { word-bits = 0x10; big = 4294967296; on = True; }; /* 1 */
        b = ( { c = "x" "y"; }, [1, 2L], -0.5 ); // "
    )");
    const input::Source yaml("a.yaml", "{a: {word-bits: 16, big: 4294967296, on: true}, b: [{c: xy}, [1, 2], -0.5]}");
    CHECK(input::same_data(input::parse_cfg(cfg, store), *input::parse_yaml(yaml, store).front()));
}

TEST_CASE("@include reads a file beside the including one, and each keeps its own lines") {
    const Folder folder;
    const std::string top = "problem = {\n@include \"sizes.cfg\"\neinsum = \"Z[M] += A[M,K]\";\n};\n";
    (void)folder.write("sizes.cfg", "instance = {\n  M = 2;\n  K = 3;\n};");
    CHECK(cfg_fault(folder, top) == "no error");
    CHECK_THAT(cfg_fault(folder, top + "mapping = 7;"), mentions("in.cfg:5:11:"));
    (void)folder.write("sizes.cfg", "instance = {\n  M = 2;\n  K = ();\n};");
    CHECK_THAT(cfg_fault(folder, top), mentions("sizes.cfg:3:7:"));
}

TEST_CASE("a broken .cfg file is refused with a place") {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"a = 1;\nb = = 2;", "in.cfg:2:1: error: not a valid .cfg file"},
        {"a = 1;\na = 2;", "in.cfg:2:1: error: not a valid .cfg file: duplicate"},
        {"a = \"x;", "in.cfg:1:5: error: this string is never closed"},
        {"a = 1; /* b = 2;", "in.cfg:1:8: error: this comment is never closed"},
        {"a = 99999999999999999999;", "too large"},
        {"@include \".\"", "no such file"},
        {"@include \"in.cfg\"", "does a file include itself?"},
        {"a = " + std::string(200, '(') + std::string(200, ')'), "limit of 100 levels"}};
    for (const auto& [text, message] : cases) CHECK_THAT(cfg_fault(Folder(), text), mentions(message));
}

}  // namespace
}  // namespace tilebound::test
