// Arithmetic and other digital logic.
#include "energy/builtin/circuits.hpp"

namespace tilebound::energy::builtin {
namespace {

constexpr double widest_operand = 64;

double checked(Request& request, double bits) {
    request.covered("width", bits, 0, widest_operand);
    return bits;
}

CircuitCost linear(Request& request, std::string_view name, Anchor anchor = Anchor::from_40_to_45nm) {
    return logic(request, name, checked(request, operand_bits(request)), anchor);
}

// A multiplier is a row of adders for each bit of its second operand.
CircuitCost multiplier(Request& request, std::string_view name, double bits_a, double bits_b, Anchor anchor) {
    const auto& table = shipped_table("logic");
    return logic(request, name, checked(request, bits_a), anchor) *
           (checked(request, bits_b) / table.number(table.row(name), "bits"));
}

double bits_or_operand(const Request& request, Spellings names) {
    const auto bits = request.find(names);
    return bits ? *bits : operand_bits(request);
}

CircuitCost integer_multiplier(Request& request, Anchor anchor = Anchor::from_40_to_45nm) {
    const double a = bits_or_operand(request, {"width_a", "datawidth_a", "multiplier_width"});
    const double b = bits_or_operand(request, {"width_b", "datawidth_b", "multiplier_width"});
    return multiplier(request, "multiplier", a, b, anchor);
}

double float_bits(const Request& request) {
    if (!request.find({"exponent", "mantissa"}) && request.find({"width", "datawidth", "word_bits"})) {
        return operand_bits(request);
    }
    return request.number({"exponent"}) + request.number({"mantissa"});
}

CircuitCost float_adder(Request& request) {
    const double bits = checked(request, float_bits(request));
    return logic(request, bits <= 32 ? "fp32_adder" : "fp64_adder", bits);
}

CircuitCost float_multiplier(Request& request) {
    const double bits = float_bits(request);
    return multiplier(request, bits <= 32 ? "fp32_multiplier" : "fp64_multiplier", bits, bits, Anchor::from_40_to_45nm);
}

// Accelergy's Library plug-in calls the one action of any circuit `read`, and gives 0 for `write` and `update`.
Sheet one_action(const CircuitCost& cost, std::string_view actions) {
    return {cost, {{actions, cost.energy_pj}, {"| write update", 0}}};
}

Sheet adder_sheet(const CircuitCost& cost) { return one_action(cost, "add | read access compute count"); }
Sheet counter_sheet(const CircuitCost& cost) { return one_action(cost, "count | read access"); }

// The tutorials' XY_NoC passes its own actions on to its comparators.
Sheet comparator_sheet(const CircuitCost& cost) {
    return one_action(cost, "compare | read access transfer_random transfer_repeated");
}

// A gated multiplier only leaks, for the 1 ns at which it was characterised.
double gated_pj(const CircuitCost& multiplier) { return multiplier.leakage_mw; }
double reused_pj(const CircuitCost& multiplier) { return multiplier.energy_pj * constant("reused_multiply_share"); }

Sheet multiplier_sheet(const CircuitCost& cost) {
    Sheet sheet = one_action(cost, "multiply mult_random | read access compute");
    sheet.prices.push_back({"mult_reused", reused_pj(cost)});
    sheet.prices.push_back({"mult_gated", gated_pj(cost)});
    return sheet;
}

Sheet mac_sheet(const CircuitCost& multiplier, const CircuitCost& adder) {
    Sheet sheet = one_action(multiplier + adder, "compute mac_random | mac read access");
    sheet.prices.push_back({"mac_reused", reused_pj(multiplier) + adder.energy_pj});
    sheet.prices.push_back({"mac_gated", gated_pj(multiplier) + adder.energy_pj});
    return sheet;
}

Sheet integer_mac(Request& request) {
    const CircuitCost product = integer_multiplier(request);
    const double sum_bits = bits_or_operand(request, {"adder_width"});
    return mac_sheet(product, logic(request, "adder", checked(request, sum_bits)));
}

Sheet float_mac(Request& request) {
    const CircuitCost product = float_multiplier(request);
    return mac_sheet(product, float_adder(request));
}

// A lane is a multiplier and an adder, of floats if it has a mantissa. An operation uses both.
Sheet vector_unit(Request& request) {
    const CircuitCost lane = (request.find({"mantissa"}) ? float_mac(request) : integer_mac(request)).body;
    return {lane * request.count({"lanes"}), {{"compute", lane.energy_pj}}};
}

Sheet bitwise(Request& request) {
    const double bits = request.count({"width", "datawidth"}, 1);
    return one_action(logic(request, "bitwise", bits), "process | read access");
}

}  // namespace

std::vector<ClassModel> logic_classes() {
    return {
        {"intadder adder", [](Request& r) { return adder_sheet(linear(r, "adder")); }},
        {"intmultiplier multiplier", [](Request& r) { return multiplier_sheet(integer_multiplier(r)); }},
        {"intmac mac", integer_mac},
        {"fpadder", [](Request& r) { return adder_sheet(float_adder(r)); }},
        {"fpmultiplier", [](Request& r) { return multiplier_sheet(float_multiplier(r)); }},
        {"fpmac", float_mac},
        {"vector_unit", vector_unit},
        {"comparator", [](Request& r) { return comparator_sheet(linear(r, "comparator")); }},
        {"counter", [](Request& r) { return counter_sheet(linear(r, "counter")); }},
        {"shifter", [](Request& r) { return one_action(linear(r, "shifter"), "shift | read access"); }},
        {"bitwise", bitwise},
        {"aladdin_adder", [](Request& r) { return adder_sheet(linear(r, "adder", Anchor::at_40nm)); }},
        {"aladdin_multiplier", [](Request& r) { return multiplier_sheet(integer_multiplier(r, Anchor::at_40nm)); }},
        {"aladdin_comparator", [](Request& r) { return comparator_sheet(linear(r, "comparator", Anchor::at_40nm)); }},
        {"aladdin_counter", [](Request& r) { return counter_sheet(linear(r, "counter", Anchor::at_40nm)); }},
    };
}

}  // namespace tilebound::energy::builtin
