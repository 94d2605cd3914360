// A second route to OEIS A134963: the n x n patterns that vanish in one step of Life on the plane.
//
//     g++ -O3 -march=native vanishing.cpp -o vanishing && ./vanishing 12
//
// It shares no code with efil, and uses no primes, bounds or pruning. A table holds the ways to reach each pair of
// rows. For one middle row, a shift register turns the row above into the row below a cell at a time. The upper half
// of the box is then joined to its own mirror image. The table takes 8 x 4^n bytes.

#include <algorithm>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

using Ways = uint64_t;
using Four = Ways __attribute__((vector_size(32), aligned(8), may_alias));
using Wide = unsigned __int128;

// The union of all sums. While its top bit is clear, none has overflowed.
static Four seen;

static bool dies(int above, int middle, int below) {
    int neighbours = __builtin_popcount(above) + __builtin_popcount(middle & 5) + __builtin_popcount(below);
    return neighbours != 3 && !(neighbours == 2 && middle & 2);
}

static size_t mirrored(size_t row, int n) {
    size_t image = 0;
    for (int x = 0; x < n; x++) image |= (row >> x & 1) << (n - 1 - x);
    return image;
}

// Turns the ways to each row above `middle` into the ways to each row below it.
//
// An index has n + 2 bits. Its top three are the cells above the column that is tested, and the cell below that is
// shifted in completes its bottom three. Two dead cells stand beyond each end of a row.
static void step(Ways *row, size_t middle, int n) {
    const size_t size = size_t{4} << n;
    static std::vector<Ways> from(size), to(size);
    std::fill(from.begin(), from.end(), 0);
    // The row above starts under two dead cells, so the first column tested is the one outside the box.
    std::copy(row, row + size / 4, from.begin());
    for (int shift = 0; shift < n + 2; shift++) {
        const int cells = middle << 2 >> (n + 1 - shift) & 7;
        for (int quarter = 0; quarter < 4; quarter++) {
            Four keep[2][2];
            for (int top = 0; top < 2; top++) {
                for (int low = 0; low < 8; low++) {
                    // Near the ends, some of these bits belong to the other row, and stand for dead cells.
                    int above = (4 * top + quarter) & (7 << std::max(0, shift + 1 - n));
                    int below = low & (shift < 2 ? (2 << shift) - 1 : 7);
                    bool fits = dies(above, cells, below) && !(shift >= n && low & 1);
                    keep[top][low / 4][low % 4] = fits ? ~Ways{0} : 0;
                }
            }
            const Four *dead = (const Four *)&from[quarter * size / 8], *live = dead + size / 8;
            Four *out = (Four *)&to[quarter * size / 4], all = seen;
            for (size_t i = 0; i < size / 32; i++) {
                const Four twice[2] = {{0, 0, 1, 1}, {2, 2, 3, 3}};
                for (int half = 0; half < 2; half++) {
                    all |= out[2 * i + half] = (__builtin_shuffle(dead[i], twice[half]) & keep[0][half]) +
                                               (__builtin_shuffle(live[i], twice[half]) & keep[1][half]);
                }
            }
            seen = all;
        }
        from.swap(to);
    }
    for (size_t below = 0; below < size / 4; below++) row[below] = from[4 * below];
}

int main(int argc, char **argv) {
    const int n = argc == 2 ? atoi(argv[1]) : 0;
    if (n < 3 || n > 15) return fputs("usage: vanishing N, with N from 3 to 15\n", stderr), 2;
    const size_t rows = size_t{1} << n, block = 8;
    std::vector<size_t> mirror(rows);
    for (size_t row = 0; row < rows; row++) mirror[row] = mirrored(row, n);
    // By lower row, then upper row. It starts with two dead rows above the box.
    std::vector<Ways> table(rows * rows), copy(rows);
    table[0] = 1;
    for (int y = 0; y < (n + 2) / 2; y++) {
        for (size_t middle = 0; middle < (y ? rows : 1); middle++) {
            Ways *row = &table[middle * rows], *twin = &table[mirror[middle] * rows];
            if (middle <= mirror[middle]) step(row, middle, n);
            else for (size_t below = 0; below < rows; below++) row[below] = twin[mirror[below]];
        }
        for (size_t top = 0; top < rows; top += block)
            for (size_t left = 0; left <= top; left += block)
                for (size_t a = top; a < top + block; a++)
                    for (size_t b = left; b < std::min(a, left + block); b++) std::swap(table[a * rows + b], table[b * rows + a]);
    }
    Wide total = 0;
    bool overflows = false;
    for (size_t middle = 0; middle < rows; middle++) {
        if (middle > mirror[middle]) continue;
        const Ways *row = &table[middle * rows];
        if (n % 2) step(&*std::copy_backward(row, row + rows, copy.end()), middle, n);
        else for (size_t other = 0; other < rows; other++) copy[other] = table[other * rows + middle];
        for (int times = middle == mirror[middle] ? 1 : 2; times--;)
            for (size_t other = 0; other < rows; other++) overflows |= __builtin_add_overflow(total, Wide{row[other]} * copy[other], &total);
    }
    if (overflows || (seen[0] | seen[1] | seen[2] | seen[3]) >> 63) {
        return printf("%llu modulo 2^64\n", (unsigned long long)total), 0;
    }
    std::string digits;
    for (; total; total /= 10) digits.insert(0, 1, char('0' + total % 10));
    puts(digits.c_str());
}
