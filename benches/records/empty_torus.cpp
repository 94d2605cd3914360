// A second route to the number of boards on the n x n torus that vanish in one step of Life.
//
//     g++ -O3 -march=native empty_torus.cpp -o empty_torus && ./empty_torus 7
//
// It shares no code with efil, and uses no pruning, shared sums or packed fields. The count is the trace of the nth
// power of a matrix over pairs of rows, whose entries are all listed. A diagonal entry is the product of two vectors:
// half of the rows on from the pair, and the rest of them back from it.

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

// Sixteen pairs are followed at once. After k rows there are at most 2^(n (k - 2)) ways, so 2^27 on the 9x9 torus.
constexpr size_t LANES = 16;
struct alignas(64) Ways : std::array<uint32_t, LANES> {};

static int n;
static size_t rows;
// For each pair, numbered upper * rows + lower, the rows that can come before it.
static std::vector<std::vector<uint16_t>> befores;

static size_t turned(size_t row) { return (row << 1 | row >> (n - 1)) & (rows - 1); }

static size_t mirrored(size_t row) {
    size_t image = 0;
    for (int x = 0; x < n; x++) image |= (row >> x & 1) << (n - 1 - x);
    return image;
}

static size_t flipped(size_t pair) { return pair % rows * rows + pair / rows; }

static bool vanishes(size_t above, size_t middle, size_t below) {
    for (size_t centre = 1; centre < rows; centre *= 2) {
        size_t sides = turned(centre) | (centre == 1 ? rows : centre) / 2, three = sides | centre;
        int neighbours = __builtin_popcount(above & three) + __builtin_popcount(middle & sides) + __builtin_popcount(below & three);
        if (neighbours == 3 || (neighbours == 2 && middle & centre)) return false;
    }
    return true;
}

// How many pairs are turns, mirror images or flips of this one, or 0 unless it is the first of them.
static size_t weight(size_t pair) {
    std::vector<size_t> images;
    size_t upper = pair / rows, lower = pair % rows;
    for (int turn = 0; turn < n; turn++, upper = turned(upper), lower = turned(lower))
        for (size_t image : {upper * rows + lower, mirrored(upper) * rows + mirrored(lower)})
            images.insert(images.end(), {image, flipped(image)});
    std::sort(images.begin(), images.end());
    return images[0] == pair ? std::unique(images.begin(), images.end()) - images.begin() : 0;
}

// The ways to each pair, numbered lower * rows + upper, `length` rows on from each of `starts`.
static void follow(const std::vector<size_t> &starts, int length, std::vector<Ways> &ways) {
    static std::vector<Ways> next(rows * rows);
    ways.assign(rows * rows, Ways{});
    // The rule is the same upside down, so the rows after a pair are those before its flip.
    for (size_t lane = 0; lane < starts.size(); lane++)
        for (size_t third : befores[flipped(starts[lane])])
            for (size_t fourth : befores[third * rows + starts[lane] % rows]) ways[fourth * rows + third][lane] = 1;
    for (int done = 2; done < length; done++, ways.swap(next)) {
        for (size_t pair = 0; pair < rows * rows; pair++) {
            const Ways *aboves = &ways[pair / rows * rows];
            Ways sum{};
            for (size_t above : befores[pair])
                for (size_t lane = 0; lane < LANES; lane++) sum[lane] += aboves[above][lane];
            next[flipped(pair)] = sum;
        }
    }
}

int main(int argc, char **argv) {
    n = argc == 2 ? atoi(argv[1]) : 0;
    if (n < 4 || n > 9) return fputs("usage: empty_torus N, with N from 4 to 9\n", stderr), 2;
    rows = size_t{1} << n;
    befores.resize(rows * rows);
    std::vector<size_t> firsts;
    for (size_t pair = 0; pair < rows * rows; pair++) {
        for (size_t above = 0; above < rows; above++)
            if (vanishes(above, pair / rows, pair % rows)) befores[pair].push_back(above);
        if (weight(pair)) firsts.push_back(pair);
    }
    unsigned __int128 total = 0;
    std::vector<Ways> on, back;
    for (size_t first = 0; first < firsts.size(); first += LANES) {
        std::vector<size_t> starts(&firsts[first], firsts.data() + std::min(first + LANES, firsts.size())), flips;
        for (size_t start : starts) flips.push_back(flipped(start));
        follow(starts, (n + 1) / 2, on);
        follow(flips, n / 2, back);
        // A diagonal entry is at most 2^(n (n - 2)).
        uint64_t closed[LANES] = {};
        for (size_t pair = 0; pair < rows * rows; pair++)
            for (size_t lane = 0; lane < LANES; lane++) closed[lane] += uint64_t{on[pair][lane]} * back[flipped(pair)][lane];
        for (size_t lane = 0; lane < starts.size(); lane++) total += (unsigned __int128)closed[lane] * weight(starts[lane]);
    }
    std::string digits;
    for (; total; total /= 10) digits.insert(0, 1, char('0' + total % 10));
    puts(digits.c_str());
}
