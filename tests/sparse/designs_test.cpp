#include "common/catch.hpp"
#include "common/folder.hpp"
#include "tilebound/evaluate.hpp"
#include "tilebound/network.hpp"

TEST_CASE("A level with no sparse rule of its own pays to decompress its fills") {
    const auto energy = [](const std::string& price) {
        const Folder folder;
        const tilebound::Spec spec = tilebound::load({folder.write("in.yaml", R"(
einsum: Z[k] += A[k]
instance: {k: 8, densities: {A: 0.5}}
architecture:
  subtree:
    - name: system
      local:
        - {name: DRAM, class: DRAM, attributes: {width: 8, datawidth: 8, area: 0, energy: {read: 1, write: 1}}}
        - name: Buffer
          class: SRAM
          attributes: {depth: 16, width: 8, datawidth: 8, area: 0, energy: {read: 1, write: 1, decompression_count: )" +
                                                                                  price + R"(}}
        - {name: MAC, class: intmac, attributes: {area: 0, energy: {compute: 1}}}
sparse_optimizations:
  targets: [{name: DRAM, representation_format: {data_spaces: [{name: A, ranks: [{format: RLE}]}]}}]
mapping: [{target: Buffer, type: temporal, factors: k=8}]
)")});
        return tilebound::evaluate(spec, *spec.mapping).energy_pj;
    };
    CHECK(energy("3") - energy("0") == Approx(8 * 3));
}
