#include "mapper/uneven/link_words.hpp"

#include <algorithm>
#include <cmath>

#include "mapper/compulsory.hpp"

namespace tilebound::uneven {
namespace {

using Counting = Passes::Counting;

bool has_two_terms(const Window& window) { return window.ranks.size() == 1 && window.ranks.front().terms.size() == 2; }

}  // namespace

LinkWords::LinkWords(const Slots& slots, Indices& indices, Passes& passes, TensorId tensor)
    : slots_(slots),
      indices_(indices),
      passes_(passes),
      tensor_(tensor),
      shape_(slots.design().shapes[tensor]),
      parts_(std::size_t{2} * (slots.design().levels + 1)) {
    const Design& design = slots.design();
    for (DimensionId d = 0; d < design.dimensions; ++d) {
        if (design.sizes[d] > 1 && !shape_.moving.has(d)) lacking_.add(d);
    }
    for (const Window& window : shape_.windows) {
        const std::vector<IndexedTerm>& terms = window.ranks.front().terms;
        simple_ = simple_ && has_two_terms(window) && (terms[0].coefficient > 0) == (terms[1].coefficient > 0);
        touched_.push_back(real(touched_words(design, shape_, window)));
    }
    for (const int slot : slots.spatial()) {
        if (design.exceptions[slots.level(slot)].no_multicast.has(tensor)) separate_.add(slot);
    }
}

void LinkWords::set(const Region& region, LevelId child) {
    region_ = &region;
    child_ = child;
    known_ = {};
    share_ = 1;
    moves_.clear();
    reuses_ = child < slots_.design().levels && !slots_.design().exceptions[child].no_reuse.has(tensor_);
    const int first = slots_.first_above(child);
    near_ = far_ = swept_ = {first};
    if (!reuses_) return;
    swept_ = passes_.nearest(first, shape_.plain, Counting::in_every_pass);
    if (!simple_) return;
    near_ = passes_.nearest(first, shape_.moving, Counting::any_loop);
    far_ = shape_.windows.empty() ? swept_ : passes_.nearest(first, shape_.moving, Counting::in_every_pass);
    cancels_ = std::ranges::any_of(shape_.windows, [&](const Window& window) {
        for (const DimensionId d : window.dimensions) {
            if (((region.loops_over(d).may & slots_.temporal() & swept_.slots_of(d)) - BitSet::first(first)).empty())
                return false;
        }
        return true;
    });
    list_moves();
}

bool LinkWords::set_register() {
    double lone = 0;
    const bool any = passes_.for_each_leading(0, [&](int slot, DimensionId d) {
        lone = shape_.plain.has(d) ? std::max(lone, passes_.lone_trip(slot, d).share) : 1;
    });
    share_ = any ? 1 - lone : 0;
    return share_ > 0;
}

void LinkWords::list_moves() {
    for (const int slot : slots_.temporal() & slots_.above(child_)) {
        if (slot == near_.slot && near_.inside.empty() && near_.ending.empty())
            return static_cast<void>(passes_.for_each_leading(slot, [&](int at, DimensionId d) { add_move(at, d); }));
        BitSet possible = region_->loops_at(slot).may & shape_.moving;
        if (slot == near_.slot) possible = possible & (near_.inside | near_.ending);
        for (const DimensionId d : possible) add_move(slot, d);
        if (slot == near_.slot) return;
    }
}

void LinkWords::add_move(int slot, DimensionId d) {
    FirstMove move{slot, BitSet::only(d)};
    const Passes::LoneTrip& lone = passes_.lone_trip(slot, d);
    move.lone_steps = lone.share;
    if (shape_.windowed.has(d)) {
        move.window = shape_.window_number[d];
        const Reach end = passes_.reach(slot, shape_.moving - shape_.window_of(d).dimensions, Counting::in_every_pass);
        const Slide slide(*region_, passes_, shape_, child_, slot, d, end);
        move.lone.fill(slide.lone_share(lone.share));
        if (slide.saves()) move.slide = slide;
    } else if (lone.share > 0) {
        const BitSet of_first = BitSet::first(slots_.size()) - (slots_.spatial() & slots_.above(child_));
        move.lone = {std::min(lone.share, lone.indices / real(slots_.design().sizes[d])),
                     std::min(lone.share, lone.indices / indices_.least(d, of_first))};
    }
    for (FirstMove& other : moves_) {
        if (other.slot == slot && !other.slide && !move.slide && other.lone == move.lone &&
            other.lone_steps == move.lone_steps)
            return other.dimensions.add(d);
    }
    moves_.push_back(move);
}

int LinkWords::case_of(int slot, DimensionId d) const {
    for (int i = 0; shape_.moving.has(d) && i < std::ssize(moves_); ++i) {
        if (moves_[i].slot == slot && moves_[i].dimensions.has(d)) return i + 1;
    }
    return any_case;
}

double LinkWords::repeats(BitSet counted, const Reach& run) {
    const auto slots_of = [&](DimensionId d) { return counted - (slots_.temporal() & run.slots_of(d)); };
    double product = 1;
    BitSet rest = lacking_;
    for (std::size_t kin = 0; kin < slots_.kin().size(); ++kin) {
        const BitSet members = slots_.kin()[kin] & lacking_;
        if (!members.several()) continue;
        double each = 1;
        BitSet common = counted;
        for (const DimensionId d : members) {
            each *= indices_.least(d, slots_of(d));
            common = common & slots_of(d);
        }
        product *= std::max(each, indices_.least_of_kin(kin, common) * (1 - 1e-14));
        rest = rest - members;
    }
    for (const DimensionId d : rest) product *= indices_.least(d, slots_of(d));
    return product;
}

const LinkWords::Parts& LinkWords::parts(Viewer viewer) {
    Parts& parts = parts_[2 * viewer.level + (viewer.first ? 1 : 0)];
    // The compute units' level may be one too many for a set, and is asked for only once.
    if (viewer.level < static_cast<int>(max_levels)) {
        if (known_[viewer.first ? 1 : 0].has(viewer.level)) return parts;
        known_[viewer.first ? 1 : 0].add(viewer.level);
    }
    const BitSet hidden = viewer.first ? slots_.spatial() & slots_.above(viewer.level) : BitSet();
    const BitSet merged = (slots_.spatial() & slots_.above(child_) & slots_.inside(viewer.level)) - separate_;
    parts.counted = BitSet::first(slots_.size()) - hidden;
    parts.plain = 1;
    for (const auto [d, step] : shape_.plain_terms) {
        const double indices = indices_.least(d, parts.counted);
        // A stride leaves holes between the indices of a tile.
        parts.plain *= step == 1
                           ? indices
                           : real(step) * indices - real(step - 1) * tiles_of(indices, region_->tile(child_, d).least);
    }
    count_windows(viewer, parts);
    count_sharing(merged, parts);

    const BitSet repeating = (parts.counted & slots_.above(child_)) - merged;
    parts.always = repeats(repeating, {0});
    const auto same = [](const Reach& a, const Reach& b) { return a.slot == b.slot && a.inside == b.inside; };
    parts.near = reuses_ ? repeats(repeating, near_) : parts.always;
    parts.far = same(far_, near_) ? parts.near : repeats(repeating, far_);
    parts.swept = same(swept_, far_) ? parts.far : repeats(repeating, swept_);
    return parts;
}

void LinkWords::count_windows(Viewer viewer, Parts& parts) {
    parts.windows = parts.touched = 1;
    for (std::size_t w = 0; w < shape_.windows.size(); ++w) {
        const Window& window = shape_.windows[w];
        double touched = touched_[w];
        for (const int slot : viewer.first ? slots_.spatial() & slots_.above(viewer.level) : BitSet())
            touched /= real(region_->most_children(slot, window.dimensions));
        parts.touched_in[w] = std::max(1.0, touched);
        parts.touched *= parts.touched_in[w];
        if (!has_two_terms(window)) {
            parts.whole[w] = indices_.least(window.dimensions, parts.counted - slots_.inside(child_));
        } else {
            const auto [x, a] = window.ranks.front().terms[0];
            const auto [y, b] = window.ranks.front().terms[1];
            parts.whole[w] =
                window_words({real(std::abs(a)), indices_.least(x, parts.counted), region_->tile(child_, x)},
                             {real(std::abs(b)), indices_.least(y, parts.counted), region_->tile(child_, y)});
        }
        parts.windows *= parts.whole[w];
    }
}

// The children along a window's two dimensions have at least the root of their number in different corners.
void LinkWords::count_sharing(BitSet merged, Parts& parts) const {
    parts.corners = parts.multicast = parts.sharers = 1;
    for (const int slot : merged) {
        double corners = 1;
        BitSet meeting;
        for (const Window& window : shape_.windows) {
            if (!(region_->loops_at(slot).may & window.dimensions).several()) continue;
            meeting = meeting | window.dimensions;
            if (!has_two_terms(window)) {
                corners /= real(region_->most_children(slot, window.dimensions));
                continue;
            }
            const auto [x, a] = window.ranks.front().terms[0];
            const auto [y, b] = window.ranks.front().terms[1];
            const auto scaled = [&](DimensionId d, Count step) {
                const TripRange stride = region_->stride(slot, d);
                return TripRange{stride.least * std::abs(step), saturating_product(stride.most, std::abs(step))};
            };
            corners *=
                distinct_share(region_->trips(slot, x).most, scaled(x, a), region_->trips(slot, y).most, scaled(y, b));
        }
        const double multicast = real(region_->most_children(slot, lacking_));
        double sharers = multicast / corners;
        if (corners < 1 && simple_) {
            corners = std::max(corners, 1 / std::sqrt(real(region_->most_children(slot, meeting))));
            sharers = std::min(multicast / corners,
                               std::sqrt(multicast * real(region_->most_children(slot, lacking_ | meeting))));
        }
        parts.corners *= corners;
        parts.multicast *= multicast;
        parts.sharers *= sharers;
    }
}

double LinkWords::visits(const FirstMove& move, double lone, double repeats, double far) const {
    const bool hidden = cancels_ || (move.slide && move.slide->hides_lone_trip());
    return (1 - lone) * repeats + (hidden ? 0 : lone * far);
}

// All but the lone trips of the first move end the run there, and so do those of any loop that is sure to.
template <class Lone>
double LinkWords::most_lone(const Lone& lone) const {
    double most = 0;
    double of_sure = 1;
    for (const FirstMove& move : moves_) {
        most = std::max(most, lone(move));
        if (move.slot == near_.slot && !(move.dimensions & near_.ending).empty())
            of_sure = std::min(of_sure, lone(move));
    }
    return std::min(most, of_sure);
}

LinkFlow LinkWords::after(const FirstMove& move, const Parts& parts, double repeats, bool first) {
    const double visits = this->visits(move, move.lone[first ? 1 : 0], repeats, parts.far);
    if (!move.slide) return {parts.windows * visits, visits};
    const auto [all, sure] = move.slide->words(indices_, parts.counted);
    const double slid = std::max(std::max(all, parts.touched_in[move.window]) * visits, sure * repeats);
    return {parts.windows / parts.whole[move.window] * slid, visits};
}

LinkFlow LinkWords::flow(int of_case, Viewer viewer) {
    const LinkFlow whole = whole_flow(of_case, viewer);
    return {whole.words * share_, whole.visits * share_};
}

LinkFlow LinkWords::whole_flow(int of_case, Viewer viewer) {
    const Parts& part = parts(viewer);
    LinkFlow flow{part.windows * part.near, part.near};
    if (of_case != any_case) {
        flow = after(moves_[of_case - 1], part, part.always, viewer.first);
    } else if (shape_.windows.empty()) {
        const double lone = most_lone([&](const FirstMove& move) { return move.lone[viewer.first ? 1 : 0]; });
        flow.words = flow.visits = (1 - lone) * part.near + lone * part.far;
    } else {
        for (const FirstMove& move : moves_)
            flow.words = std::min(flow.words, after(move, part, part.near, viewer.first).words);
    }
    if (!shape_.windows.empty())
        flow = {std::max(simple_ || !reuses_ ? flow.words * part.corners : 0, part.touched * part.swept), part.swept};
    flow.words *= part.plain;
    // The ranges of several loops allow more multicast than their mesh does.
    if (part.multicast > 1 && !viewer.first) {
        const LinkFlow taken = whole_flow(of_case, {child_});
        flow = {std::max(flow.words, taken.words / part.sharers), std::max(flow.visits, taken.visits / part.multicast)};
    }
    return flow;
}

double LinkWords::tiles(int of_case) {
    const BitSet steps = slots_.temporal() & slots_.above(child_);
    if (reuses_ && !simple_) return indices_.least(shape_.plain, steps) * repeats(steps, swept_);
    const double near = of_case == any_case ? repeats(steps, near_) : indices_.least(lacking_, steps);
    const auto far = [&](double lone) { return lone > 0 ? repeats(steps, far_) : 0; };
    const auto after = [&](const FirstMove& move) {
        const double moving = move.slide ? move.slide->moving_share() : 1;
        return moving < 1 ? moving * near : visits(move, move.lone_steps, near, far(move.lone_steps));
    };
    double repeated = near;
    if (of_case != any_case) {
        repeated = after(moves_[of_case - 1]);
    } else if (shape_.windows.empty()) {
        const double lone = most_lone([](const FirstMove& move) { return move.lone_steps; });
        repeated = (1 - lone) * near + lone * far(lone);
    } else {
        for (const FirstMove& move : moves_) repeated = std::min(repeated, after(move));
    }
    return std::max(1.0, indices_.least(shape_.moving, steps) * repeated * share_ * (1 - 1e-14));
}

}  // namespace tilebound::uneven
