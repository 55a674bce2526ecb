#include "manycore/collectives.hpp"

#include <algorithm>

#include "manycore/replay.hpp"

namespace tilebound::manycore {
namespace {

class Rounds {
public:
    Rounds(Noc& noc, Algorithm algorithm) : noc_(noc), done_{algorithm} {}

    /// In each round every member sends one share to the next.
    void ring(const Groups& groups, double bytes) {
        const auto size = static_cast<double>(groups.front().size());
        NocLoad round;
        for (const auto& members : groups) {
            for (std::size_t i = 0; i < members.size(); ++i)
                noc_.send(round, members[i], members[(i + 1) % members.size()], bytes / size);
        }
        add(round, 2 * (size - 1));
    }

    /// A binomial tree.
    void tree(const Groups& groups, double bytes) {
        for (std::size_t distance = 1; distance < groups.front().size(); distance *= 2)
            up_and_down(groups, distance, bytes);
    }

    void mesh(const Groups& groups, double bytes) {
        const std::size_t size = groups.front().size();
        std::size_t across = 1;
        for (std::size_t width = 2; width * width <= size; ++width) across = size % width == 0 ? width : across;
        Groups rows;
        Groups columns;
        for (const auto& members : groups) {
            const std::size_t first = columns.size();
            columns.resize(first + across);
            for (std::size_t i = 0; i < size; ++i) {
                if (i % across == 0) rows.emplace_back();
                rows.back().push_back(members[i]);
                columns[first + i % across].push_back(members[i]);
            }
        }
        ring(rows, bytes);
        ring(columns, bytes / static_cast<double>(across));
    }

    [[nodiscard]] Exchange done() { return std::move(done_); }

private:
    void up_and_down(const Groups& groups, std::size_t distance, double bytes) {
        NocLoad up;
        NocLoad down;
        for (const auto& members : groups) {
            for (std::size_t child = distance; child < members.size(); child += 2 * distance) {
                noc_.send(up, members[child], members[child - distance], bytes);
                noc_.send(down, members[child - distance], members[child], bytes);
            }
        }
        add(up, 1);
        add(down, 1);
    }

    void add(const NocLoad& round, double times) {
        done_.cycles += replayed_cycles(noc_, round) * times;
        done_.load.add(round, times);
        done_.load.streams.clear();  // The rounds are never under way together.
    }

    Noc& noc_;
    Exchange done_;
};

}  // namespace

std::string_view to_text(Algorithm algorithm) {
    return std::array{"ring", "tree", "mesh"}[static_cast<std::size_t>(algorithm)];
}

Exchange all_reduce(Noc& noc, Algorithm algorithm, const Groups& groups, double bytes) {
    if (groups.empty() || groups.front().size() < 2) return {algorithm};
    Rounds rounds(noc, algorithm);
    constexpr std::array ways{&Rounds::ring, &Rounds::tree, &Rounds::mesh};
    (rounds.*ways[static_cast<std::size_t>(algorithm)])(groups, bytes);
    return rounds.done();
}

Exchange all_reduce(Noc& noc, const Groups& groups, double bytes) {
    std::vector<Exchange> ways;
    ways.reserve(algorithms.size());
    for (const Algorithm algorithm : algorithms) ways.push_back(all_reduce(noc, algorithm, groups, bytes));
    return std::move(*std::ranges::min_element(ways, {}, &Exchange::cycles));
}

}  // namespace tilebound::manycore
