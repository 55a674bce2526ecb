// Densities, the files of real tensors, and sparse optimizations.
#include <algorithm>
#include <cstdint>

#include "input/files.hpp"
#include "tilebound/tilebound.hpp"

using namespace tilebound;
using namespace tilebound::test;
using namespace std::string_literals;

namespace {

using Numbers = std::vector<std::int64_t>;

std::string with_density(const std::string& density) {
    return edited(whole, "K: 8", "densities: {Weights: " + density + "}, K: 8");
}

Density weights_density(const std::string& text) { return clean(with_density(text)).sparsity.densities.at("Weights"); }

/// The file lies beside the spec, and is the Weights of 3 x 3 unless the sizes say otherwise.
Spec with_tensor_file(const std::string& bytes, const std::string& sizes = "K: 3, R: 3") {
    const Folder folder;
    (void)folder.write("w", bytes);
    return load({folder.write("in.yaml", edited(with_density("{file: w}"), "K: 8, R: 3", sizes))}, {.strict = true});
}

Numbers nonzeros_in(const std::string& bytes, const std::string& sizes = "K: 3, R: 3") {
    return with_tensor_file(bytes, sizes).sparsity.densities.at("Weights").nonzeros->addresses;
}

std::string market(const std::string& rest) { return "%%MatrixMarket matrix " + rest; }

std::string npy(const std::string& type, const std::string& data, const std::string& order = "False",
                char version = 1) {
    const std::string header = "{'descr': '" + type + "', 'fortran_order': " + order + ", 'shape': (2, 3), }\n";
    return "\x93NUMPY"s + version + '\0' + static_cast<char>(header.size()) + std::string(version == 1 ? 1 : 3, '\0') +
           header + data;
}

std::string at_buffer(const std::string& optimization) {
    return with_density("0.5") + "sparse_optimizations:\n  targets:\n    - name: Buffer\n      " + optimization + "\n";
}

/// Of the last place where a text holds a word.
std::string place_of_word(const std::string& text, const std::string& word) {
    const std::string before = text.substr(0, text.rfind(word));
    return "in.yaml:" + std::to_string(std::ranges::count(before, '\n') + 1) + ":" +
           std::to_string(before.size() - before.rfind('\n')) + ":";
}

}  // namespace

TEST_CASE("a density is a share, a pattern, a formula or a distribution") {
    using Kind = Density::Kind;
    for (const auto& [text, kind] :
         std::vector<std::pair<std::string, Kind>>{{"0.25", Kind::structured},
                                                   {"1:4", Kind::structured},
                                                   {"'2 : 8'", Kind::structured},
                                                   {"1 / 4", Kind::structured},
                                                   {"{density: 0.25}", Kind::structured},
                                                   {"{distribution: fixed, density: 0.25}", Kind::structured},
                                                   {"{distribution: fixed-structured, density: 1:4}", Kind::structured},
                                                   {"{distribution: hypergeometric, density: 0.25}", Kind::uniform},
                                                   {"{distribution: uniform, density: 2.5e-1}", Kind::uniform}}) {
        INFO(text);
        CHECK(weights_density(text).kind == kind);
        CHECK(weights_density(text).share == 0.25);
    }
    CHECK(weights_density("0").share == 0);
    CHECK(weights_density("{distribution: banded, band_width: 2}").band_width == 2);
    CHECK(weights_density("{distribution: diagonal}").kind == Kind::banded);
    CHECK(clean(with_density("1.0") + "sparse_optimizations: {version: 0.4, targets: []}").sparsity.densities.empty());
}

TEST_CASE("a common density is that of each tensor with none of its own") {
    const auto densities = clean(edited(with_density("0.25"), "K: 8", "commonDensity: 0.5, K: 8")).sparsity.densities;
    CHECK(densities.at("Weights").share == 0.25);
    CHECK(densities.at("Inputs").share == 0.5);
}

TEST_CASE("a density outside 0 to 1 is an error at its place") {
    for (const std::string bad : {"1.5", "-0.1", "5:4", "2:0", "0:0", "-2:-4"}) {
        for (const std::string& text :
             {with_density(bad), with_density("{distribution: uniform, density: " + bad + "}")})
            CHECK_THAT(refusal(text), mentions(place_of_word(text, bad)) && mentions("from 0 to 1"));
    }
    CHECK_THAT(refusal(with_density("{distribution: bandde}")), mentions("did you mean 'banded'"));
    CHECK_THAT(refusal(with_density("{distribution: banded}")), mentions("band_width"));
    CHECK_THAT(refusal(with_density("{file: absent.mtx}")), mentions("absent.mtx"));
}

TEST_CASE("each kind of Matrix Market file gives its nonzeros in row-major order") {
    CHECK(nonzeros_in(market("coordinate real general\n3 3 4\n3 1 -2.5e0\n1 2 1\n2 2 0.0\n1 2 1\n")) == Numbers{1, 6});
    CHECK(nonzeros_in(market("coordinate pattern general\r\n% a note\r\n\r\n3 3 2\r\n1\t1\r\n 2  3")) == Numbers{0, 5});
    CHECK(nonzeros_in(market("coordinate integer symmetric\n3 3 2\n2 1 7\n3 3 1\n")) == Numbers{1, 3, 8});
    CHECK(nonzeros_in(market("coordinate complex hermitian\n3 3 2\n3 1 0 1\n2 2 0 -0\n")) == Numbers{2, 6});
    CHECK(nonzeros_in(market("array real general\n2 3\n0\n1\n1\n0\n0\n0\n"), "K: 2, R: 3") == Numbers{1, 3});
    CHECK(nonzeros_in(market("array real symmetric\n3 3\n1\n0\n0\n0\n4\n0\n")) == Numbers{0, 5, 7});
    CHECK(nonzeros_in(market("array real skew-symmetric\n3 3\n0\n2\n0\n")) == Numbers{2, 6});
}

TEST_CASE("a faulty Matrix Market file is an error at its line") {
    const auto entries = [](const std::string& lines) {
        return nonzeros_in(market("coordinate real general\n3 3 2\n1 1 1\n" + lines));
    };
    CHECK_THROWS_WITH(entries("4 1 1\n"), mentions("w:4:") && mentions("from 1 to 3"));
    CHECK_THROWS_WITH(entries("2 1 x\n"), mentions("w:4:") && mentions("expected a number"));
    CHECK_THROWS_WITH(entries("2 1\n"), mentions("w:4:") && mentions("expected 3 numbers"));
    CHECK_THROWS_WITH(entries(""), mentions("ends before its last entry"));
    CHECK_THROWS_WITH(entries("2 1 1\n3 1 1\n"), mentions("w:5:") && mentions("more entries"));
    CHECK_THROWS_WITH(nonzeros_in("1,0,0\n"), mentions("%%MatrixMarket"));
}

TEST_CASE("a .npy file gives its nonzeros in any type, byte order, layout and version") {
    struct Type {
        std::string name;
        std::string zero;  ///< A negative one, where the type has it.
        std::string other;
    };
    for (const auto& [name, zero, other] :
         std::vector<Type>{{"|b1", "\0"s, "\1"},
                           {"|i1", "\0"s, "\x80"},
                           {">u2", "\0\0"s, "\x80\0"s},
                           {"<i4", "\0\0\0\0"s, "\0\0\0\x80"s},
                           {"<f2", "\0\x80"s, "\x80\0"s},
                           {"<f4", "\0\0\0\x80"s, "\0\0\x80\x3f"s},
                           {">f4", "\x80\0\0\0"s, "\0\0\0\x80"s},
                           {"<f8", "\0\0\0\0\0\0\0\x80"s, "\1\0\0\0\0\0\0\0"s},
                           {"<c8", "\0\0\0\x80\0\0\0\x80"s, "\0\0\0\0\0\0\x80\x3f"s}}) {
        INFO(name);
        std::string data;
        for (const char bit : "010010"s) data += bit == '1' ? other : zero;
        CHECK(nonzeros_in(npy(name, data), "K: 2, R: 3") == Numbers{1, 4});
        CHECK(nonzeros_in(npy(name, data, "False", 2), "K: 2, R: 3") == Numbers{1, 4});
        CHECK(nonzeros_in(npy(name, data, "True"), "K: 2, R: 3") == Numbers{2, 3});
    }
}

TEST_CASE("a .npy file that is cut short, or holds no plain numbers, is refused") {
    const std::string file = npy("<i2", std::string(12, '\1'));
    for (std::size_t size = 6; size < file.size(); ++size)
        CHECK_THROWS_WITH(nonzeros_in(file.substr(0, size)), mentions("truncated"));
    CHECK_THROWS_WITH(nonzeros_in(npy("|O", "")), mentions("plain numbers"));
    CHECK_THROWS_WITH(nonzeros_in("PK\3\4"), mentions("numpy.save"));
}

TEST_CASE("a tensor's file of another shape is an error that names the tensor") {
    CHECK_THROWS_WITH(search(with_tensor_file(npy("|b1", "111111"))), mentions("Weights") && mentions("in.yaml:10:"));
}

TEST_CASE("a format with no ranks, or too few for its tile, is an error at its place") {
    const auto with_ranks = [](const std::string& ranks) {
        return at_buffer("representation_format: {data_spaces: [{name: Weights, ranks: " + ranks + "}]}");
    };
    const std::string none = with_ranks("[]");
    CHECK_THAT(refusal(none), mentions(place_of_word(none, "ranks")) && mentions("at least one rank"));
    CHECK_THAT(refusal(with_ranks("[{format: RLF}]")), mentions("'RLF'"));

    const auto priced = [](const std::string& text) {
        const Spec spec =
            clean(text +
                  "mapping:\n  - {target: Buffer, type: temporal, factors: K=8 R=3 P=1, permutation: RKP}\n"
                  "  - {target: DRAM, type: temporal, factors: K=1 R=1 P=16}\n");
        return evaluate(spec, spec.mapping.value());
    };
    const std::string one = with_ranks("[{format: CP}]");
    CHECK_THROWS_WITH(priced(one),
                      mentions(place_of_word(one, "ranks")) && mentions("has 1 rank, but its tile needs 2"));
    CHECK_NOTHROW(priced(with_ranks("[{format: UOP}, {format: CP}]")));
    CHECK_NOTHROW(priced(with_ranks("[{format: CP, flattened_rankIDs: [[K, R]]}]")));
}

TEST_CASE("a condition on an unknown tensor is an error at its place, with the nearest name") {
    for (const std::string condition :
         {"target: Inputs, condition_on: [Wieghts]", "target: Wieghts, condition_on: [Inputs]"}) {
        const std::string text = at_buffer("action_optimization: [{type: skipping, options: [{" + condition + "}]}]");
        CHECK_THAT(refusal(text), mentions(place_of_word(text, "Wieghts")) && mentions("did you mean 'Weights'"));
    }
    CHECK_THAT(refusal(at_buffer("action_optimization: [{type: gating, target: Inputs, condition_on: []}]")),
               mentions("at least one tensor"));
    const Spec spatial =
        loaded(at_buffer("action_optimization: [{type: skipping-spatial, target: Inputs, condition_on: [Weights]}]"));
    CHECK(spatial.sparsity.levels.at("Buffer").eliminations.at(0).kind == Elimination::Kind::skipping_spatial);
}
