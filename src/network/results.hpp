// Arithmetic on the results of layers and of their parts.
#pragma once

#include "network/graph.hpp"
#include "tilebound/network.hpp"

namespace tilebound::network {

/// Read, filled and updated, with any metadata.
[[nodiscard]] double bytes(const TensorResult& tensor);

/// The words read, filled and updated at the outermost level.
[[nodiscard]] double outer_words(const Result& result);

/// The result of running something this often. Throws InputError if a count would pass 2^63.
[[nodiscard]] Result repeated(Result result, Count runs);

/// Adds the cycles, traffic and energy of so many runs of a part of the same layer. Throws InputError as above.
void add_runs(Result& sum, const Result& part, Count runs);

/// Makes it last so long. Only what leaks whatever runs is paid for the difference.
void retime(Result& result, const Architecture& architecture, Count cycles, Counting counting);

/// The search saw only the room that the held values leave, so this adds them to the buffer's occupancy.
void show_held_room(Result& result, const Architecture& architecture, int buffer, double held_bits);

/// Adds the result of the graph's layer `at`, and brings the phase's rates up to date.
void add_to_phase(const Graph& graph, std::size_t at, const Result& layer, PhaseResult& phase);

[[nodiscard]] RequestResult request_of(const GenerationRequest& request, const NetworkResult& network);

/// Sets the network's totals and phases from its layers, which are the graph's.
void add_up(const Graph& graph, NetworkResult& network);

}  // namespace tilebound::network
