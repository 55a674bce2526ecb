// The plain operators, sizes and faults of ONNX models.
#include "onnx/models.hpp"

using namespace tilebound;
using namespace tilebound::test;

namespace {

using test::sizes;

/// The sizes of the last layer of a model with these inputs and one node.
std::string sizes(const std::string& inputs, const std::string& node) {
    return sizes(Import(bytes_of("(" + inputs + ") => (float[] y) { y = " + node + " }")).layers.back());
}

}  // namespace

TEST_CASE("a convolution's dimensions follow from its groups, strides, dilations and padding") {
    CHECK(sizes("float[2,3,11,15] x, float[8,3,3,5] w", "Conv<strides=[2,1], dilations=[1,2], pads=[1,0,1,0]>(x, w)") ==
          "N2C3M8P7Q6R5S3");
    CHECK(sizes("float[1,6,9] x, float[4,3,3] w", "Conv<group=2>(x, w)") == "N1G2C3M2P7R3");
    CHECK(sizes("float[1,6,9] x, float[6,1,3] w", "Conv<group=6>(x, w)") == "N1C6P7R3");
    CHECK(sizes("float[1,6,9] x, float[12,1,3] w", "Conv<group=6>(x, w)") == "N1C6M2P7R3");
    CHECK(sizes("float[1,2,4,5,6] x, float[3,2,2,2,2] w", "Conv(x, w)") == "N1C2M3P5Q4D3R2S2T2");
    CHECK(sizes("float[1,2,9] x, float[4,2,4] w", "Conv<strides=[2], auto_pad=\"SAME_UPPER\">(x, w)") == "N1C2M4P5R4");
    CHECK(sizes("uint8[1,2,9] x, uint8[4,2,3] w, float s, uint8 z", "QLinearConv(x, s, z, w, s, z, s, z)") ==
          "N1C2M4P7R3");
}

TEST_CASE("a transposed convolution steps over its input") {
    const Import model(bytes_of(
        "(float[1,2,5] x, float[2,4,3] w) => (float[] y) { y = ConvTranspose<strides=[2], pads=[1,1]>(x, w) }"));
    CHECK(sizes(model.layers.at(0)) == "N1C2M4P5R3");
    const Operand& output = model.layers[0].operands[2];
    CHECK(model.values[output.value].shape == std::vector<std::int64_t>{1, 4, 2 * 4 + 3 - 2});
    CHECK(output.axes[2].offset == -1);
}

TEST_CASE("the dimensions of a product are named by their roles") {
    CHECK(sizes("float[5,3] a, float[7,5] b", "Gemm<transA=1, transB=1>(a, b)") == "N3M7C5");
    CHECK(sizes("float[2,3,5] a, float[5,7] b", "MatMul(a, b)") == "N6M7C5");
    CHECK(sizes("float[2,4,3,5] a, float[1,4,5,7] b", "MatMul(a, b)") == "G4N6M7C5");
    CHECK(sizes("float[5] a, float[5,7] b", "MatMul(a, b)") == "N1M7C5");
    CHECK(sizes("float[4,3,5] a, float[4,5,7] b", "Einsum<equation=\"...ij,...jk\">(a, b)") == "G4N3M7C5");
    CHECK(sizes("float[3,5] a, float[5,7] b, float[7,2] c", "Einsum<equation=\"ij,jk,kl->il\">(a, b, c)") == "N3M2C7");
}

TEST_CASE("an activation is folded into its writer only if nothing else reads the value") {
    const std::string start = "(float[3,5] a, float[5,7] b) => (float[] y) { p = MatMul(a, b) r = Relu(p) ";
    const Import alone(bytes_of(start + "y = Softmax(r) }"));
    REQUIRE(alone.layers.size() == 2);
    CHECK(alone.skipped.at(0).reason == "fused into p");
    CHECK(alone.layers[1].softmax == "C");
    CHECK(Import(bytes_of(start + "y = Add(r, p) }")).layers.size() == 3);
}

TEST_CASE("axes are followed through a computed reshape and a transpose, in an opset newer than the library") {
    const Import model(bytes_of(R"((float[2,3,4] x, float[2,7] w) => (float[] y) {
        n = Gelu(x)
        first = Shape<end=1>(n)
        rest = Constant<value=int64[1] {-1}>()
        shape = Concat<axis=0>(first, rest)
        flat = Reshape(n, shape)
        turned = Transpose(flat)
        y = MatMul(turned, w) })",
                                21));
    REQUIRE(model.layers.size() == 2);
    CHECK(sizes(model.layers[1]) == "N12M7C2");
    const Operand& read = model.layers[1].operands[1];
    CHECK(read.value == model.layers[0].operands.back().value);
    CHECK(read.axes.at(0).axis == -1);
    CHECK(read.axes.at(1).axis == 0);
}

TEST_CASE("an operator without a cost is an error, unless it is to be skipped") {
    const std::string nodes = " { p = MatMul(a, b) u = Mystery(p) y = MatMul(u, b) }";
    const std::string bytes = bytes_of("(float[3,5] a, float[5,5] b) => (float[] y, float[3,5] u)" + nodes);
    CHECK_THROWS_WITH(Import(bytes), mentions("'Mystery'") && mentions("--skip-unknown"));
    const Import stated(bytes, {}, true);
    REQUIRE(stated.layers.size() == 2);
    CHECK(stated.skipped.at(0).missing);
    CHECK(stated.values[stated.layers[0].operands[2].value].result);
    CHECK(stated.layers[1].operands[1].value != stated.layers[0].operands[2].value);
    CHECK_THAT(Import(bytes_of("(float[3,5] a, float[5,5] b) => (float[] y)" + nodes), {}, true).warnings,
               mentions("the shapes of node 'y'"));
}

TEST_CASE("a size may be 0, or a formula") {
    const std::string bytes = bytes_of(R"((float[1,s,4] x, float[1,p,4] past, float[4,4] w) => (float[] y) {
        k = MatMul(x, w) all = Concat<axis=1>(past, k) y = Einsum<equation="bsd,btd->bst">(x, all) })");
    for (const int past : {0, 7})
        CHECK(macs(Import(bytes, {{"s", "3"}, {"p", std::to_string(past)}})) == 3 * 4 * 4 + 3 * (past + 3) * 4);
    onnx::ModelProto model;
    model.ParseFromString(bytes);
    auto& size = *model.mutable_graph()->mutable_input(1)->mutable_type()->mutable_tensor_type()->mutable_shape();
    size.mutable_dim(1)->set_dim_param("total - s");
    CHECK(macs(Import(model.SerializeAsString(), {{"s", "3"}, {"total", "10"}})) == 3 * 4 * 4 + 3 * 10 * 4);
}

TEST_CASE("a timestep is data, even among weights that are inputs") {
    const Import model = model_with("float[4,8] x, float[4] t, float[8,8] w", R"(
        one = Constant<value=int64[1] {1}>() rates = Constant<value=float[8] {1,2,3,4,5,6,7,8}>()
        column = Unsqueeze(t, one) e = Mul(column, rates) m = MatMul(e, w) y = Add(x, m))");
    CHECK(macs(model) == 4 * 8 * 8);
}

TEST_CASE("a constant beside the model is read, and one elsewhere is not") {
    onnx::ModelProto model;
    model.ParseFromString(
        bytes_of("(float[2,6] x, float[3,5] w) => (float[] y) { r = Reshape(x, to) y = MatMul(r, w) }"));
    auto& shape = *model.mutable_graph()->add_initializer();
    shape.set_name("to");
    shape.set_data_type(onnx::TensorProto::INT64);
    shape.add_dims(2);
    auto& location = *shape.add_external_data();
    location.set_key("location");
    const Folder folder;
    const Folder other;
    const std::string data("\4\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0", 16);
    const auto read = [&](const std::string& place) {
        location.set_value(place);
        std::set<std::string> used;
        input::Log log(false);
        return macs(input::read_onnx(folder.write("model.onnx", model.SerializeAsString()), {}, used, false, log));
    };
    (void)folder.write("data", data);
    CHECK(read("data") == 4 * 3 * 5);
    CHECK_THROWS_WITH(read(other.write("data", data)), mentions("cannot be known"));
}

TEST_CASE("an If is the branch that a define or a shape chooses") {
    const std::string branches = R"(y = If<then_branch = t () => (float[] a) { a = MatMul(x, w) },
        else_branch = e () => (float[] c) { b = MatMul(x, w) c = MatMul(b, w) }>(flag))";
    const std::string bytes = bytes_of("(float[3,5] x, float[5,5] w, bool[1] flag) => (float[] y) {" + branches + "}");
    CHECK(macs(Import(bytes, {{"flag", "1"}})) == 75);
    CHECK(macs(Import(bytes, {{"flag", "false"}})) == 150);
    CHECK_THAT(Import(bytes).warnings, mentions("-D flag=1"));
    const std::string inputs = "float[3,5] x, float[5,5] w";
    CHECK(macs(model_with(inputs, "n = Size(x) m = Size(w) flag = Less(n, m) " + branches)) == 75);
    CHECK_THROWS_WITH(model_with(inputs, "n = ReduceMax(x) flag = Less(n, n) " + branches), mentions("--skip-unknown"));
}

TEST_CASE("a symbolic size must be given, unless it is the batch") {
    const std::string bytes = bytes_of("(float[batch,seq,5] a, float[5,7] b) => (float[] y) { y = MatMul(a, b) }");
    CHECK_THROWS_WITH(Import(bytes), mentions("-D seq=SIZE"));
    CHECK_THROWS_WITH(Import(bytes, {{"seq", "many"}}), mentions("whole number"));
    const Import model(bytes, {{"seq", "9"}, {"other", "1"}});
    CHECK(sizes(model.layers.at(0)) == "N9M7C5");
    CHECK(model.used == std::set<std::string>{"seq"});
    CHECK_THAT(model.warnings, mentions("'batch' is taken as 1"));
}

TEST_CASE("a malformed node is an error that names it") {
    for (const char* node : {"Conv(x)", "Conv<strides=[0]>(x, w)", "Conv<group=2>(x, w)", "MatMul(x, w)", "Relu(y)",
                             "Relu(nothing)", "Transpose<perm=[0,0,1]>(x)", "Concat<axis=7>(x, x)", "Add(x, w)"}) {
        CHECK_THROWS_WITH(sizes("float[1,2,9] x, float[4,2,3] w", node), mentions("node 'y'"));
    }
}

TEST_CASE("a model cut short anywhere is an error") {
    const std::string bytes = bytes_of("(float[3,5] a, float[5,7] b) => (float[] y) { y = MatMul(a, b) }");
    for (std::size_t size = 0; size < bytes.size(); ++size) CHECK_THROWS_AS(Import(bytes.substr(0, size)), InputError);
}
