// `tilebound network` on examples/networks.
#include "cli/program.hpp"
#include "common/catch.hpp"

namespace {

const std::string attention = TILEBOUND_SOURCE_DIR "/examples/networks/attention.yaml";
const std::string llama = TILEBOUND_SOURCE_DIR "/examples/networks/small-llama.json";

Outcome network(const Folder& folder, std::vector<std::string> words, Setting setting = Setting::plain) {
    words.insert(words.begin(), {"tilebound", "network", "tpu"});
    return run(folder, words, setting);
}

}  // namespace

TEST_CASE("network maps a list of Einsums, fuses it and saves the result") {
    const Folder folder;
    const Outcome outcome = network(
        folder, {attention, "-D", "tokens=4", "--fuse", "--work-limit", "2000", "--strict", "--json", "-o", "out"});
    REQUIRE(outcome.status == 0);
    const int computes = 4 * 4 * 512 * 512 + 2 * 4 * 4 * 512;
    CHECK(outcome.out.find("\"computes\": " + std::to_string(computes) + ",") != std::string::npos);
    CHECK(outcome.out.find("\"fusion\"") != std::string::npos);
    CHECK(folder.read("out/result.json") == outcome.out);
}

TEST_CASE("network prices its saved schedule to the same figures, and names the place of a fault in one") {
    const Folder folder;
    const auto figures = [](const Outcome& outcome) {
        return outcome.out.substr(0, outcome.out.find("\"distinct_layers\""));
    };
    const std::vector<std::string> given{llama,          "--context", "512",   "-D", "UnifiedBuffer.depth=512",
                                         "--work-limit", "2000",      "--json"};
    const auto with = [&](std::vector<std::string> more) {
        more.insert(more.end(), given.begin(), given.end());
        return network(folder, more);
    };
    const Outcome searched = with({"-o", "out"});
    REQUIRE(searched.status == 0);
    REQUIRE(folder.read("out/result.map.yaml").find("step:") != std::string::npos);
    CHECK(figures(with({"out/result.map.yaml"})) == figures(searched));
    folder.write("bad.yaml", "network_mapping:\n  tiled:\n    - {first: prefill.scores, last: prefill.contxt}\n");
    const Outcome refused = with({"bad.yaml"});
    CHECK(refused.status == 2);
    CHECK(refused.err.find("bad.yaml:3:37: error: unknown layer 'prefill.contxt'; did you mean") != std::string::npos);
}

TEST_CASE("network runs the phase of a language model that is asked for, at a precision by name or number") {
    const Folder folder;
    const auto outer_traffic = [&](const std::string& precision) {
        const Outcome outcome = network(folder, {llama, "--phase", "decode", "--batch", "2", "--context", "8",
                                                 "--work-limit", "2000", "--precision", precision});
        REQUIRE(outcome.status == 0);
        CHECK(outcome.out.find("decode.scores") != std::string::npos);
        CHECK(outcome.out.find("prefill") == std::string::npos);
        const std::size_t at = outcome.out.find("Outer traffic");
        return outcome.out.substr(at, outcome.out.find('\n', at) - at);
    };
    CHECK(outer_traffic("BF16") == outer_traffic("16"));
    CHECK(outer_traffic("int4") != outer_traffic("16"));
}

TEST_CASE("network refuses options that do not fit it") {
    const Folder folder;
    for (const auto& [option, value] : {std::pair{"--precision", "fp"},
                                        {"--phase", "train"},
                                        {"--batch", "0"},
                                        {"--top", "3"},
                                        {"--context", "8"},
                                        {"--weight-density", "1.5"},
                                        {"--weight-density", "0:0"},
                                        {"--activation-density", "4:2"},
                                        {"--activation-density", "nan"}}) {
        const Outcome outcome = network(folder, {attention, option, value});
        CHECK(outcome.status == 2);
        CHECK(outcome.err.find(option) != std::string::npos);
    }
}

TEST_CASE("Ctrl-C ends a network's searches with the best so far") {
    const Outcome outcome = network(Folder(), {llama, "--search", "heuristic", "--time-limit", "60"}, Setting::ctrl_c);
    CHECK(outcome.status == 130);
    CHECK(outcome.out.find("decode.head") != std::string::npos);
}

TEST_CASE("network refuses a chip's options for a design that has none, and values that they do not take") {
    const Folder folder;
    for (const std::string option : {"--schedule=best", "--cores=2", "--inputs=1", "--expert-skew=2", "--no-scaling"}) {
        const Outcome outcome = network(folder, {attention, option});
        CHECK(outcome.status == 2);
        CHECK(outcome.err.find(option.substr(0, option.find('=')) + " needs a design with a 'chip'") !=
              std::string::npos);
    }
    for (const std::string option : {"--schedule", "--cores", "--inputs", "--expert-skew"}) {
        const Outcome outcome = run(folder, {"tilebound", "network", "wormhole", attention, option, "0.5"});
        CHECK(outcome.status == 2);
        CHECK(outcome.err.find(option + " takes") != std::string::npos);
    }
}

TEST_CASE("network places a model as the chip's options ask, and adds the scaling curve under -o") {
    const Folder folder;
    const std::string model = folder.write(
        "one.yaml",
        "network: {version: 1, layers: [{name: a, einsum: 'O[M] += W[M,C] * I[C]', instance: {M: 4, C: 4}}]}");
    const auto json = [&](std::vector<std::string> words) {
        words.insert(words.begin(), {"tilebound", "network", "wormhole", model, "--json", "--cores", "2", "--schedule",
                                     "bsp", "--inputs", "3"});
        const Outcome outcome = run(folder, words);
        REQUIRE(outcome.status == 0);
        return outcome.out;
    };
    const std::string plain = json({});
    CHECK(plain.find("\"schedule\": \"bsp\"") != std::string::npos);
    CHECK(plain.find("\"computes\": " + std::to_string(3 * 4 * 4) + ",") != std::string::npos);
    const auto curve = [](const std::string& text) { return text.find("\"scaling\": []") == std::string::npos; };
    CHECK_FALSE(curve(plain));
    CHECK(curve(json({"--scaling"})));
    CHECK(curve(json({"-o", "out"})));
    CHECK_FALSE(curve(json({"-o", "out", "--no-scaling"})));
}

TEST_CASE("energy prices one core of a chip without a warning") {
    const Outcome outcome = run(Folder(), {"tilebound", "energy", "wormhole", "--strict"});
    CHECK(outcome.status == 0);
    CHECK(outcome.out.find("L1") != std::string::npos);
}

TEST_CASE("network's densities reach a sparse design, and get a warning on a dense one") {
    const Folder folder;
    folder.write("net.yaml",
                 "network: {version: 1, sizes: {N: 4, M: 4, C: 10, K: 25}, layers: ["
                 "{name: a, einsum: 'H[N,M] += W[M,C] * I[N,C]'}, {name: b, einsum: 'O[N,K] += W2[K,M] * H[N,M]'}]}");
    const auto on = [&](const std::string& design, const std::string& option, const std::string& density) {
        return run(folder, {"tilebound", "network", design, "net.yaml", option, density, "--work-limit", "2000",
                            "--strict", "--json"});
    };
    // The layers have 160 and 400 operations, and only the second reads what a layer wrote.
    CHECK_THAT(on("eyeriss-gated", "--activation-density", "0.25").out, mentions("\"computes\": 260,"));
    CHECK_THAT(on("sparse-tensor-core", "--weight-density", "1:4").out, mentions("\"computes\": 140,"));
    CHECK_THAT(on("eyeriss", "--weight-density", "2:4").err, mentions("the densities change nothing"));
    CHECK(run(folder, {"tilebound", "network", "eyeriss", "gpt2-ffn-sparse", "--strict"}).status == 0);
}
