// How a tensor's nonzeros fall to the instances below a fan-out.
#pragma once

#include <vector>

#include "count/tiling.hpp"
#include "count/transfers.hpp"
#include "sparse/features.hpp"

namespace tilebound::sparse {

/// The spatial loops of a level that skips in space may be longer than its mesh, by as much as structured zeros save.
void widen_meshes(Design& design, const Features& features);

/// For each leader of skipping in space, the share of the spatial loops' trips that get an instance.
[[nodiscard]] PerTensor<double> packed_shares(const Design& design, const Tiling& tiling);

/// From an instance for each trip of the spatial loops to those that are in use. Each of them has the ports' work of
/// all the trips that it stands for.
void pack_instances(const Design& design, const Tiling& tiling, Transfers& transfers);

/// 0 if the trips that get an instance fit each mesh, and otherwise more, with the reasons.
[[nodiscard]] double mesh_misfit(const Design& design, const Tiling& tiling, std::vector<Diagnostic>* faults);

/// The nonzeros of the fullest instance over the mean, at the fan-out where that is most. Instances wait for each other
/// after each of their tiles.
[[nodiscard]] double imbalance(const Design& design, const Tiling& tiling, TensorId leader);

}  // namespace tilebound::sparse
