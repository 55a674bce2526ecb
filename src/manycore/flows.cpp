#include "manycore/flows.hpp"

#include <algorithm>

namespace tilebound::manycore {
namespace {

using Stripe = Spread::Stripe;

/// A writer's part, and the share of a reader's part that lies in it.
struct Overlap {
    Count part = 0;
    double share = 1;
};

/// Of the range from `low` to `high` with `parts` parts of `size` each. Padding counts with the nearest part.
std::vector<Overlap> overlaps(Count low, Count high, Count size, Count parts) {
    low = std::clamp<Count>(low, 0, size * parts - 1);
    high = std::clamp(high, low + 1, size * parts);
    std::vector<Overlap> found;
    for (Count part = low / size; part * size < high; ++part) {
        const Count shared = std::min(high, (part + 1) * size) - std::max(low, part * size);
        found.push_back({part, static_cast<double>(shared) / static_cast<double>(high - low)});
    }
    return found;
}

bool has_known_axes(const Spread& spread) {
    return std::ranges::all_of(spread.stripes, [&](const Stripe& stripe) {
        return stripe.axis >= 0 && std::ranges::count(spread.stripes, stripe.axis, &Stripe::axis) == 1;
    });
}

std::vector<Overlap> sources(const Spread& written, const Spread& wanted, Count part) {
    const Count writers = std::ssize(written.holders);
    const Count readers = std::ssize(wanted.holders);
    // Across a reshape, both sides are taken to cut the words in the same order.
    if (!has_known_axes(written) || !has_known_axes(wanted))
        return overlaps(part * writers, (part + 1) * writers, readers, writers);
    std::vector<Overlap> found{{}};
    for (const Stripe& cut : written.stripes) {
        Count low = 0;
        Count high = cut.step * cut.parts;
        Count rest = part;
        for (auto read = wanted.stripes.rbegin(); read != wanted.stripes.rend(); rest /= read++->parts) {
            if (read->axis != cut.axis) continue;
            low = read->step * (rest % read->parts) + read->offset - cut.offset;
            high = low + read->span;
        }
        std::vector<Overlap> finer;
        const std::vector<Overlap> along = overlaps(low, high, cut.step, cut.parts);
        for (const Overlap& outer : found) {
            for (const Overlap& inner : along)
                finer.push_back({outer.part * cut.parts + inner.part, outer.share * inner.share});
        }
        found = std::move(finer);
    }
    return found;
}

/// A few thousand messages stand for those between all of some parts and all of some ports.
class PortSample {
public:
    PortSample(std::span<const Endpoint> ports, std::size_t parts) : ports_(ports), skip_((parts - 1) / enough + 1) {
        for (std::size_t wider = 2; wider <= ports.size() && ports.size() / stride_ * parts > enough; ++wider) {
            if (ports.size() % wider == 0) stride_ = wider;
        }
        const auto sampled = (parts - 1) / skip_ + 1;
        weight_ = static_cast<double>(stride_ * parts) / static_cast<double>(ports.size() * sampled);
    }

    /// With each port of a part's turn, and the share of a part that it stands for. All ports get the same in all.
    template <class Visit>
    void visit(std::size_t turn, Visit each) const {
        for (std::size_t i = turn / skip_ % stride_; turn % skip_ == 0 && i < ports_.size(); i += stride_)
            each(ports_[i], weight_);
    }

private:
    static constexpr std::size_t enough = 2048;

    std::span<const Endpoint> ports_;
    std::size_t skip_;
    std::size_t stride_ = 1;
    double weight_ = 1;
};

}  // namespace

NocLoad from_cores(Noc& noc, const Spread& written, const Spread& wanted) {
    NocLoad load;
    std::vector<Count> part_at(noc.cores(), -1);
    for (Count part = 0; part < std::ssize(written.holders); ++part) {
        for (const Endpoint core : written.holders[part]) part_at[core] = part;
    }
    std::vector<Endpoint> lacking;
    for (Count part = 0; part < std::ssize(wanted.holders); ++part) {
        for (const Overlap& source : sources(written, wanted, part)) {
            lacking = wanted.holders[part];
            std::erase_if(lacking, [&](Endpoint core) { return part_at[core] == source.part; });
            const std::vector<Endpoint>& senders = written.holders[source.part];
            noc.send(load, senders[part % senders.size()], lacking, source.share);
        }
    }
    return load;
}

NocLoad from_memory(Noc& noc, std::span<const Endpoint> ports, const Spread& wanted, bool local) {
    NocLoad load;
    const auto on_one_chip = [&](const std::vector<Endpoint>& cores) {
        return noc.chip_of(cores.front()) == noc.chip_of(cores.back());
    };
    const PortSample all(ports, wanted.holders.size());
    for (std::size_t part = 0; part < wanted.holders.size(); ++part) {
        const std::vector<Endpoint>& cores = wanted.holders[part];
        const auto send = [&](Endpoint port, double share) { noc.send(load, port, cores, share); };
        if (local && on_one_chip(cores)) {
            PortSample(noc.ports_of(noc.chip_of(cores.front())), 1).visit(0, send);
        } else {
            all.visit(part, send);
        }
    }
    return load;
}

NocLoad to_memory(Noc& noc, std::span<const Endpoint> ports, const Spread& written) {
    NocLoad load;
    const std::size_t copies = written.holders.front().size();
    const PortSample all(ports, written.holders.size() * copies);
    std::size_t turn = 0;
    for (const std::vector<Endpoint>& cores : written.holders) {
        for (const Endpoint core : cores) {
            all.visit(turn++, [&](Endpoint port, double share) {
                noc.send(load, core, port, share / static_cast<double>(copies));
            });
        }
    }
    return load;
}

}  // namespace tilebound::manycore
