#include "support/primes.hpp"

#include "common/catch.hpp"

using namespace tilebound;

TEST_CASE("the divisors are those that trial division finds") {
    for (Count number = 1; number < 3000; ++number) {
        std::vector<Count> expected;
        for (Count divisor = 1; divisor <= number; ++divisor) {
            if (number % divisor == 0) expected.push_back(divisor);
        }
        REQUIRE(divisors(number) == expected);
    }
}

TEST_CASE("huge primes, their products and strong pseudoprimes are told apart") {
    constexpr Count mersenne_31 = (Count{1} << 31) - 1;
    constexpr Count mersenne_61 = (Count{1} << 61) - 1;
    CHECK(prime_factors(mersenne_61) == std::vector{mersenne_61});
    CHECK(prime_factors(mersenne_31 * mersenne_31) == std::vector{mersenne_31, mersenne_31});
    CHECK(prime_factors(Count{149491} * 747451 * 34233211) == std::vector<Count>{149491, 747451, 34233211});
}
