#include "support/primes.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <numeric>

namespace tilebound {
namespace {

__extension__ using Wide = __int128;

/// As bases of the Miller-Rabin test, these decide every 64-bit number.
constexpr std::array<Count, 12> small_primes{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};

Count product_modulo(Count a, Count b, Count modulus) { return static_cast<Count>(Wide{a} * b % modulus); }

Count power_modulo(Count base, Count exponent, Count modulus) {
    Count power = 1;
    for (; exponent > 0; exponent /= 2, base = product_modulo(base, base, modulus)) {
        if (exponent % 2 == 1) power = product_modulo(power, base, modulus);
    }
    return power;
}

/// For a number with no small prime factor.
bool is_prime(Count number) {
    return std::ranges::all_of(small_primes, [&](Count base) {
        for (Count exponent = number - 1;; exponent /= 2) {
            const Count power = power_modulo(base, exponent, number);
            if (power != 1) return power == number - 1 && exponent != number - 1;
            if (exponent % 2 == 1) return true;
        }
    });
}

/// A proper factor of a composite number, by Pollard's rho.
Count some_factor(Count number) {
    for (Count shift = 1;; ++shift) {
        const auto next = [&](Count x) { return static_cast<Count>((Wide{x} * x + shift) % number); };
        Count factor = 1;
        for (Count slow = 2, fast = 2; factor == 1; factor = std::gcd(std::abs(slow - fast), number)) {
            slow = next(slow);
            fast = next(next(fast));
        }
        if (factor != number) return factor;
    }
}

}  // namespace

std::vector<Count> prime_factors(Count number) {
    std::vector<Count> primes;
    for (const Count prime : small_primes) {
        for (; number % prime == 0; number /= prime) primes.push_back(prime);
    }
    std::vector<Count> unsplit;
    if (number > 1) unsplit.push_back(number);
    while (!unsplit.empty()) {
        const Count part = unsplit.back();
        unsplit.pop_back();
        if (is_prime(part)) {
            primes.push_back(part);
        } else {
            const Count factor = some_factor(part);
            unsplit.insert(unsplit.end(), {factor, part / factor});
        }
    }
    std::ranges::sort(primes);
    return primes;
}

std::vector<Count> divisors(Count number) {
    std::vector<Count> all{1};
    std::size_t block = 0;
    Count previous = 1;
    for (const Count prime : prime_factors(number)) {
        if (prime != previous) block = all.size();
        previous = prime;
        for (std::size_t i = all.size() - block, end = all.size(); i < end; ++i) all.push_back(all[i] * prime);
    }
    std::ranges::sort(all);
    return all;
}

}  // namespace tilebound
