// From the protobuf messages of an ONNX file to a Graph.
#include "input/onnx/model.hpp"

#include <fmt/core.h>
#include <onnx/onnx_pb.h>

#include <algorithm>
#include <bit>
#include <filesystem>
#include <fstream>
#include <unordered_map>
#include <utility>

#include "input/onnx/formats.hpp"
#include "input/syntax/log.hpp"
#include "input/syntax/values.hpp"
#include "support/limits.hpp"

namespace tilebound::input::nn {
namespace {

namespace fs = std::filesystem;
using onnx::TensorProto;

constexpr std::size_t most_nodes = 1'000'000;
constexpr int deepest_call = 100;

bool is_real(Count type) {
    return type == TensorProto::FLOAT || type == TensorProto::DOUBLE || type == TensorProto::FLOAT16 ||
           type == TensorProto::BFLOAT16;
}

template <typename Number, typename Bits, typename Field>
Numbers decode(const std::string& raw, const Field& field) {
    if (raw.empty()) return field.size() > most_numbers ? Numbers() : Numbers(field.begin(), field.end());
    Numbers numbers;
    for (std::size_t at = 0; at + sizeof(Bits) <= raw.size() && std::ssize(numbers) <= most_numbers;
         at += sizeof(Bits)) {
        std::uint64_t bits = 0;
        for (std::size_t byte = sizeof(Bits); byte-- > 0;)
            bits = bits << 8 | static_cast<unsigned char>(raw[at + byte]);
        numbers.push_back(static_cast<double>(std::bit_cast<Number>(static_cast<Bits>(bits))));
    }
    return numbers;
}

/// The bytes of a small tensor from a file beside the model. None where that is absent, or lies elsewhere.
std::string external_bytes(const TensorProto& tensor, Count count, const fs::path& model) {
    std::map<std::string, std::string> keys;
    for (const auto& entry : tensor.external_data()) keys[entry.key()] = entry.value();
    std::error_code absent;
    const fs::path file = fs::canonical(model.parent_path() / keys["location"], absent);
    // In Hugging Face's cache, the model and its data are both links into one other folder.
    const auto is_within = [&](const fs::path& folder) {
        return !folder.empty() && std::ranges::mismatch(folder, file).in1 == folder.end();
    };
    if (count > most_numbers || !fs::is_regular_file(file, absent) ||
        !(is_within(fs::canonical(fs::absolute(model, absent).parent_path(), absent)) ||
          is_within(fs::canonical(model, absent).parent_path())))
        return "";
    const Count type = tensor.data_type();
    const Count each = type == TensorProto::BOOL                                   ? 1
                       : type == TensorProto::INT64 || type == TensorProto::DOUBLE ? 8
                                                                                   : 4;
    std::string bytes(static_cast<std::size_t>(count * each), '\0');
    std::ifstream in(file, std::ios::binary);
    in.seekg(parse_integer(keys["offset"]).value_or(0));
    return in.read(bytes.data(), std::ssize(bytes)) ? bytes : "";
}

Numbers decode(const TensorProto& tensor, const std::string& raw) {
    switch (tensor.data_type()) {
        case TensorProto::INT64:
            return decode<std::int64_t, std::uint64_t>(raw, tensor.int64_data());
        case TensorProto::INT32:
            return decode<std::int32_t, std::uint32_t>(raw, tensor.int32_data());
        case TensorProto::BOOL:
            return decode<std::uint8_t, std::uint8_t>(raw, tensor.int32_data());
        case TensorProto::FLOAT:
            return decode<float, std::uint32_t>(raw, tensor.float_data());
        case TensorProto::DOUBLE:
            return decode<double, std::uint64_t>(raw, tensor.double_data());
        default:
            return {};
    }
}

template <typename Field>
void set_shape(OnnxTensor& edge, const Field& sizes) {
    edge.shape = Sizes(sizes.begin(), sizes.end());
    edge.constant = true;
    if (edge.shape->size() > max_ranks || words(*edge.shape) == max_count ||
        std::ranges::any_of(*edge.shape, [](Count size) { return size < 0; })) {
        throw Malformed(fmt::format("the constant {} has an impossible shape", quote(edge.name)));
    }
}

void set_numbers(OnnxTensor& edge, Numbers numbers, bool real) {
    edge.real = real;
    if (std::ssize(numbers) == words(*edge.shape) && std::ssize(numbers) <= most_numbers) {
        edge.numbers = std::move(numbers);
    }
}

void set_tensor(OnnxTensor& edge, const TensorProto& tensor, const fs::path& model) {
    set_shape(edge, tensor.dims());
    edge.format = format_of_type(tensor.data_type());
    set_numbers(edge,
                tensor.external_data_size() > 0 ? decode(tensor, external_bytes(tensor, words(shape_of(edge)), model))
                                                : decode(tensor, tensor.raw_data()),
                is_real(tensor.data_type()));
}

OnnxTensor literal(const std::string& name, const onnx::AttributeProto& from, const fs::path& model) {
    OnnxTensor edge{.name = name};
    if (from.has_t()) {
        set_tensor(edge, from.t(), model);
    } else if (from.has_sparse_tensor()) {
        set_shape(edge, from.sparse_tensor().dims());
    } else if (from.has_i() || from.has_f()) {
        set_shape(edge, Sizes());
        set_numbers(edge, {from.has_f() ? from.f() : static_cast<double>(from.i())}, from.has_f());
    } else {
        Numbers numbers(from.ints().begin(), from.ints().end());
        numbers.insert(numbers.end(), from.floats().begin(), from.floats().end());
        set_shape(edge, Sizes{std::ssize(numbers)});
        set_numbers(edge, std::move(numbers), from.floats_size() > 0);
    }
    return edge;
}

/// The names that a branch or a loop body reads and does not define.
std::set<std::string> captures(const onnx::GraphProto& graph) {
    std::set<std::string> read;
    for (const auto& output : graph.output()) read.insert(output.name());
    for (const auto& node : graph.node()) {
        read.insert(node.input().begin(), node.input().end());
        for (const auto& attribute : node.attribute()) read.merge(captures(attribute.g()));
    }
    for (const auto& node : graph.node()) {
        for (const std::string& output : node.output()) read.erase(output);
    }
    for (const auto& input : graph.input()) read.erase(input.name());
    for (const auto& tensor : graph.initializer()) read.erase(tensor.name());
    for (const auto& tensor : graph.sparse_initializer()) read.erase(tensor.values().name());
    return read;
}

bool is_activation(const onnx::FunctionProto& function) {
    return function.input_size() == 1 && function.output_size() == 1 &&
           std::all_of(function.node().begin(), function.node().end(), [](const onnx::NodeProto& node) {
               const OperatorKind role = role_of(node.domain(), node.op_type());
               return role == OperatorKind::pointwise || role == OperatorKind::broadcast ||
                      node.op_type().starts_with("Cast") ||
                      (node.op_type() == "Constant" && node.attribute_size() == 1 &&
                       node.attribute(0).t().dims_size() == 0);
           });
}

template <typename Imports>
Count standard_opset(const Imports& imports, Count otherwise) {
    for (const auto& opset : imports) {
        if (opset.domain().empty() || opset.domain() == "ai.onnx") return opset.version();
    }
    return otherwise;
}

/// The names of the graph, or of one call of a function.
struct GraphNames {
    std::string prefix{};
    Count opset = 1;
    int depth = 0;
    std::unordered_map<std::string, OnnxTensor*> edges{};
    std::map<std::string, const onnx::AttributeProto*> attributes{};
};

class Converter {
public:
    explicit Converter(fs::path path) : path_(std::move(path)) {}

    OnnxGraph run(const onnx::ModelProto& model) && {
        for (const auto& function : model.functions()) functions_[{function.domain(), function.name()}] = &function;
        const onnx::GraphProto& graph = model.graph();
        GraphNames scope{.opset = standard_opset(model.opset_import(), 1)};
        add_constants(scope, graph);
        for (const auto& input : graph.input()) {
            OnnxTensor* const found = state(scope, input);
            if (found == nullptr || found->constant) continue;
            found->input = true;
            found->format = format_of_type(input.type().tensor_type().elem_type());
        }
        for (const auto& output : graph.output()) {
            if (OnnxTensor* found = state(scope, output)) found->output = true;
        }
        for (const auto& value : graph.value_info()) state(scope, value);
        for (const auto& node : graph.node()) add(scope, node);
        return std::move(graph_);
    }

private:
    void add_constants(GraphNames& scope, const onnx::GraphProto& graph) {
        for (const auto& tensor : graph.initializer()) {
            if (OnnxTensor* found = edge(scope, tensor.name())) set_tensor(*found, tensor, path_);
        }
        for (const auto& tensor : graph.sparse_initializer()) {
            if (OnnxTensor* found = edge(scope, tensor.values().name())) set_shape(*found, tensor.dims());
        }
    }

    /// It sees the names around it that it does not define itself.
    OnnxBranch branch(GraphNames& outer, const onnx::GraphProto& graph) {
        GraphNames scope{outer.prefix, outer.opset, outer.depth, {}, outer.attributes};
        for (const std::string& name : captures(graph)) scope.edges[name] = edge(outer, name);
        std::vector<OnnxNode> others = std::exchange(graph_.nodes, {});
        add_constants(scope, graph);
        for (const auto& value : graph.value_info()) state(scope, value);
        for (const auto& node : graph.node()) add(scope, node);
        OnnxBranch made{std::exchange(graph_.nodes, std::move(others)), {}};
        for (const auto& output : graph.output()) made.outputs.push_back(state(scope, output));
        return made;
    }

    OnnxTensor* edge(GraphNames& scope, const std::string& name) {
        if (name.empty()) return nullptr;
        const auto [found, fresh] = scope.edges.try_emplace(name);
        if (fresh) found->second = &graph_.add_edge(scope.prefix + name);
        return found->second;
    }

    OnnxTensor* state(GraphNames& scope, const onnx::ValueInfoProto& value) {
        OnnxTensor* found = edge(scope, value.name());
        if (found == nullptr || found->stated || !value.type().tensor_type().has_shape()) return found;
        found->stated.emplace();
        for (const auto& size : value.type().tensor_type().shape().dim()) {
            const bool fixed = size.has_dim_value() && size.dim_value() >= 0;
            found->stated->push_back({fixed ? std::optional<Count>(size.dim_value()) : std::nullopt,
                                      size.dim_param() == "?" ? "" : size.dim_param()});
        }
        return found;
    }

    void add(GraphNames& scope, const onnx::NodeProto& from) {
        require(++visited_ <= most_nodes, "the model has more than the limit of a million nodes");
        OnnxNode node{.name = from.name(),
                      .operation = from.op_type(),
                      .role = role_of(from.domain(), from.op_type()),
                      .opset = scope.opset,
                      .domain = from.domain()};
        if (node.name.empty()) node.name = from.output_size() > 0 ? from.output(0) : from.op_type();
        node.name.insert(0, scope.prefix);
        for (const std::string& name : from.input()) node.inputs.push_back(edge(scope, name));
        for (const std::string& name : from.output()) node.outputs.push_back(edge(scope, name));

        GraphNames inner{.depth = scope.depth + 1};
        for (const auto& attribute : from.attribute()) {
            const auto* given =
                attribute.ref_attr_name().empty() ? &attribute : scope.attributes[attribute.ref_attr_name()];
            if (given != nullptr) inner.attributes[attribute.name()] = given;
        }
        if (const auto function = functions_.find({from.domain(), from.op_type()}); function != functions_.end()) {
            if (!is_activation(*function->second)) return call(*function->second, node, inner);
            node.role = OperatorKind::pointwise;
        }
        for (const auto& [name, attribute] : inner.attributes) add_attribute(scope, node, name, *attribute);
        graph_.nodes.push_back(std::move(node));
    }

    void add_attribute(GraphNames& scope, OnnxNode& node, const std::string& name, const onnx::AttributeProto& from) {
        if (from.has_g()) {
            for (const std::string& read : captures(from.g())) node.inputs.push_back(edge(scope, read));
            // The attributes come in the order of their names, so else_branch is first.
            if (node.operation == "If") node.branches.push_back(branch(scope, from.g()));
        } else if (name.starts_with("value") || name == "sparse_value" || name == "scales") {
            node.literal = literal(node.name, from, path_);
        } else if (from.has_s()) {
            node.attributes[name].text = from.s();
        } else if (from.has_i() || from.type() == onnx::AttributeProto::INT) {
            node.attributes[name].integers = {from.i()};
        } else if (from.ints_size() > 0) {
            node.attributes[name] = {.integers = Sizes(from.ints().begin(), from.ints().end()), .list = true};
        }
    }

    void call(const onnx::FunctionProto& function, const OnnxNode& node, GraphNames& scope) {
        require(scope.depth <= deepest_call, "the model's functions call each other more than 100 deep");
        scope.prefix = node.name + "/";
        scope.opset = standard_opset(function.opset_import(), node.opset);
        std::size_t index = 0;
        for (const std::string& name : function.input()) scope.edges[name] = node.given(index++);
        index = 0;
        for (const std::string& name : function.output()) {
            if (index < node.outputs.size() && node.outputs[index] != nullptr) scope.edges[name] = node.outputs[index];
            ++index;
        }
        for (const auto& inner : function.node()) add(scope, inner);
    }

    fs::path path_;
    OnnxGraph graph_;
    std::map<std::pair<std::string, std::string>, const onnx::FunctionProto*> functions_;
    std::size_t visited_ = 0;
};

}  // namespace

OnnxGraph read_model(const std::string& path) {
    std::error_code ignored;
    require(std::filesystem::exists(path, ignored), "no such file");
    require(!std::filesystem::is_directory(path, ignored), "this is a folder, not an ONNX model");
    std::ifstream file(path, std::ios::binary);
    require(file.is_open(), "the file cannot be read");
    require(file.peek() != std::ifstream::traits_type::eof(), "the file is empty, so it is not an ONNX model");
    onnx::ModelProto model;
    require(model.ParseFromIstream(&file), "this is not an ONNX model, or it is truncated or damaged");
    require(model.has_graph(), "this is not an ONNX model, or it is truncated: it has no graph");
    require(model.opset_import_size() > 0 || model.ir_version() < 3,
            "the ONNX model is truncated or damaged: it names no opset");
    require(model.graph().node_size() > 0, "the ONNX model's graph has no nodes");
    return Converter(path).run(model);
}

}  // namespace tilebound::input::nn
