// Fused, quantised and recurrent operators. Each expected count is the formula of the operator's specification.
#include "onnx/models.hpp"

using namespace tilebound;
using namespace tilebound::test;

namespace {

const Value& operand_of(const Workload& model, std::size_t layer, std::size_t tensor) {
    return model.values.at(model.layers.at(layer).operands.at(tensor).value);
}

}  // namespace

TEST_CASE("every form of attention has the layers of a config's") {
    // 2 sequences of 3 tokens, with 4 heads of 8 and 5 tokens of the past.
    const std::string qkv = "float[2,3,32] q, float[2,3,16] k, float[2,3,16] v, float[2,2,5,8] pk, float[2,2,5,8] pv";
    for (const char* node :
         {"y, nk, nv = Attention<q_num_heads=4, kv_num_heads=2, is_causal=1>(q, k, v, , pk, pv)",
          "y, nk, nv = com.microsoft.GroupQueryAttention<num_heads=4, kv_num_heads=2>(q, k, v, pk, pv)"}) {
        const Import model = model_with(qkv, node);
        REQUIRE(model.layers.size() == 3);
        CHECK(sizes(model.layers[0]) == "N6M8C8G4");
        CHECK(model.layers[0].mask == Mask{"N", "M", 5, std::nullopt, 2});
        CHECK(model.layers[1].softmax == "C");
        CHECK(operand_of(model, 0, 0).kind == Value::Kind::cache);
    }
    constexpr int attending = 2 * 2 * 3 * 3 * 32;
    CHECK(macs(model_with("float[2,4,3,8] q", "y = Attention(q, q, q)")) == attending);
    CHECK(macs(model_with("float[2,3,4,3,8] q", "y = com.microsoft.MultiHeadAttention<num_heads=4>(q)")) == attending);
    CHECK(macs(model_with("float[2,3,32] q, float[2,3,4,2,8] kv",
                          "y = com.microsoft.MultiHeadAttention<num_heads=4>(q, kv)")) == attending);
    for (const std::string name : {"Attention", "QAttention"}) {
        CHECK(macs(model_with("float[2,3,10] x, float[10,96] w",
                              "y = com.microsoft." + name + "<num_heads=4>(x, w)")) == 6 * 10 * 96 + attending);
    }
}

TEST_CASE("attention reads only the keys in its window or in use, but memory holds them all") {
    const Import windowed =
        model_with("float[1,1,32] q, float[1,1,16] k, float[1,1,16] v, float[1,2,500,8] pk, float[1,2,500,8] pv",
                   "y, nk, nv = com.microsoft.GroupQueryAttention<num_heads=4, kv_num_heads=2, local_window_size=50>"
                   "(q, k, v, pk, pv)");
    CHECK(macs(windowed) == 2 * 50 * 32);
    CHECK(operand_of(windowed, 0, 0).stored == 501 * 16);
    const Import padded = model_with("float[2,4,1,8] q, float[2,4,1000,8] k, float[2,4,1000,8] v",
                                     "n = Constant<value=int64[2] {70, 100}>() y = Attention(q, k, v, , , , n)");
    CHECK(macs(padded) == 2 * 2 * 100 * 32);
    CHECK(operand_of(padded, 0, 0).stored == 2 * 1000 * 32);
}

TEST_CASE("a recurrent operator multiplies for each step, gate and direction") {
    for (const auto& [name, gates] : {std::pair{"RNN", 1}, {"GRU", 3}, {"LSTM", 4}}) {
        const std::string rows = std::to_string(gates * 6);
        const Import model = model_with("float[7,3,5] x, float[2," + rows + ",5] w, float[2," + rows + ",6] r",
                                        std::string("y = ") + name + "(x, w, r)");
        CHECK(macs(model) == 7 * 3 * 2 * gates * 6 * (5 + 6));
        CHECK(operand_of(model, 1, 0).stored == 2 * gates * 6 * 6);
        CHECK(operand_of(model, 1, 0).steady);
        CHECK(model.batch == 3);
    }
}

TEST_CASE("the experts of a mixture do the work of their tokens") {
    for (const int tokens : {1, 3, 50}) {
        const std::string rows = "float[" + std::to_string(tokens);
        const std::string inputs = rows + ",16] x, " + rows + ",8] p, ";
        CHECK(macs(model_with(inputs + "float[8,24,16] a, float[8,16,12] b",
                              "y = com.microsoft.MoE<k=2>(x, p, a, , b)")) == tokens * 2 * 16 * (24 + 12));
        CHECK(macs(model_with(inputs + "uint8[8,12,8] a, uint8[8,16,6] b, float s",
                              "y = com.microsoft.QMoE<k=2>(x, p, a, s, , b, s)")) == tokens * 2 * 16 * 24);
    }
}

TEST_CASE("quantised types set the widths, and float32 does not") {
    const Import packed = model_with("float[3,64] x, uint8[5,2,16] w, float[10] s",
                                     "y = com.microsoft.MatMulNBits<K=64, N=5, bits=4, block_size=32>(x, w, s)");
    CHECK(macs(packed) == 3 * 64 * 5);
    CHECK(operand_of(packed, 0, 0).bits == number_format("int4-g32"));
    CHECK_FALSE(operand_of(packed, 0, 1).bits);
    const Import pairs = model_with("float[3,5] x, int8[5,5] q, float s, int8 z", R"(w = DequantizeLinear(q, s, z)
        a = MatMul(x, w) b = QuantizeLinear(a, s, z) c = DequantizeLinear(b, s, z) y = MatMul(c, w))");
    REQUIRE(pairs.layers.size() == 2);
    CHECK(operand_of(pairs, 1, 0).bits == number_format("int8"));
    CHECK(operand_of(pairs, 1, 1).bits == number_format("int8"));
    CHECK_FALSE(operand_of(pairs, 1, 2).bits);
}

TEST_CASE("a layout changes no dimension of a convolution, and a residual is read") {
    const std::string plain = "N1C3M8P7Q5R3S3";
    CHECK(sizes(model_with("float[1,7,9,3] x, float[8,3,3,3] w", "y = com.microsoft.NhwcConv(x, w)").layers.at(0)) ==
          plain);
    CHECK(sizes(model_with("uint8[1,7,9,3] x, uint8[8,3,3,3] w, float s, uint8 z",
                           "y = com.microsoft.QLinearConv<channels_last=1>(x, s, z, w, s, z, s, z)")
                    .layers.at(0)) == plain);
    CHECK(sizes(model_with("float[1,3,7,9] x, float[8,8,3,3] w",
                           "r = com.microsoft.nchwc.ReorderInput(x) y = com.microsoft.nchwc.Conv(r, w)")
                    .layers.at(0)) == plain);
    const Import fused = model_with("float[1,3,7,9] x, float[8,3,3,3] w, float[8] b, float[n,8,5,7] z",
                                    "y = com.microsoft.FusedConv<activation=\"Relu\">(x, w, b, z)");
    REQUIRE(fused.layers.size() == 2);
    CHECK(operand_of(fused, 1, 1).name == "z");
    CHECK(fused.layers[1].operations == 2);
}

TEST_CASE("each gradient of a convolution has its multiplications") {
    CHECK(macs(model_with("float[1,8,5,7] g, float[n,3,7,9] x, float[8,3,3,3] w",
                          "y, dw, db = com.microsoft.ConvGrad(g, x, w)")) == 2 * (8 * 3 * 5 * 7 * 9));
}

TEST_CASE("repeated heads and an appended cache are not copied") {
    const Import model = model_with("float[1,8,1,16] q, float[1,2,99,16] past, float[1,2,1,16] x", R"(
        k = Softmax(x) all = Concat<axis=2>(past, k)
        two = Constant<value=int64[1] {2}>() wide = Constant<value=int64[5] {1,2,4,100,16}>()
        heads = Constant<value=int64[4] {1,8,100,16}>() half = Constant<value=float {0.5}>()
        a = Unsqueeze(all, two) b = Expand(a, wide) c = Reshape(b, heads) d = Transpose<perm=[0,1,3,2]>(c)
        e = Mul(d, half) y = MatMul(q, e))");
    REQUIRE(model.layers.size() == 2);
    CHECK(sizes(model.layers[1]) == "G2N4M100C16");
    CHECK(operand_of(model, 0, 1).result);
    CHECK(operand_of(model, 1, 0).shape == std::vector<std::int64_t>{1, 2, 100, 16});
}

TEST_CASE("a compound operator with inputs of any rank is costed or refused") {
    for (const std::string name :
         {"Attention", "QAttention", "MultiHeadAttention", "GroupQueryAttention", "LSTM", "MoE", "QMoE", "MatMulNBits",
          "MatMulBnb4", "EmbedLayerNormalization", "NhwcConv", "SkipGroupNorm", "ConvGrad", "QLinearConcat",
          "ReorderOutput", "BiasSplitGelu", "GatherBlockQuantized", "MaxPoolGrad"}) {
        for (const std::string shape : {"", "[2]", "[2,0]", "[2,2]", "[2,2,2]", "[2,2,2,2]", "[2,2,2,2,2]"}) {
            for (const std::string inputs : {"(x)", "(x, x, x)", "(x, x, x, x, x, x, x)"}) {
                try {
                    const Import model =
                        model_with("float" + shape + " x", "y = com.microsoft." + name + "<num_heads=2>" + inputs);
                    CHECK(model.layers.size() + model.skipped.size() > 0);
                } catch (const InputError& error) {
                    CHECK_THAT(error.what(), mentions("node 'y"));
                }
            }
        }
    }
}
