// The bytes that messages put through each resource of the NoC.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <vector>

#include "support/count.hpp"

namespace tilebound::manycore {

struct Route {
    /// The sender's interface, the links, and the receivers'. With one receiver they are in this order.
    std::vector<std::uint32_t> resources{};
    Count latency = 0;
};

/// Messages that are under way together. Most loads touch a small part of a large machine, so it has only those pages.
class NocLoad {
public:
    double delivered = 0;  ///< Bytes, once for each receiver other than the sender.
    double energy_pj = 0;
    Count latency = 0;   ///< Of the slowest message, were it alone and empty.
    double charges = 0;  ///< One for each resource of each message.
    struct Stream {
        std::shared_ptr<const Route> route;
        double bytes = 0;
    };
    std::vector<Stream> streams;  ///< The messages themselves, if they were sent while the NoC recorded.

    /// Through a link, a core's interface or a port.
    void charge(std::size_t resource, double bytes) {
        page(resource / page_size)[resource % page_size] += bytes;
        ++charges;
    }
    void add(const NocLoad& other, double times = 1);

    /// With each resource that carries anything, in their order, and its bytes.
    template <class Visit>
    void for_each(Visit visit) const {
        for (std::size_t at = 0; at < places_.size(); ++at) {
            for (std::size_t i = 0; places_[at] > 0 && i < page_size; ++i) {
                if (const double bytes = pages_[places_[at] - 1][i]; bytes != 0) visit(at * page_size + i, bytes);
            }
        }
    }

private:
    static constexpr std::size_t page_size = 64;
    using Page = std::array<double, page_size>;

    Page& page(std::size_t at) {
        if (at >= places_.size()) places_.resize(at + 1);
        if (places_[at] == 0) {
            pages_.emplace_back();
            places_[at] = static_cast<std::uint32_t>(pages_.size());
        }
        return pages_[places_[at] - 1];
    }

    std::vector<std::uint32_t> places_;  ///< Of each page in `pages_`, from 1; 0 for none.
    std::vector<Page> pages_;
};

}  // namespace tilebound::manycore
