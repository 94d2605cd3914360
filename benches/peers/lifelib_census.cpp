// Runs Catagolue's C1 soups on lifelib's tile engine, separates their ash with its classifier, and
// prints each apgcode with its count. Usage: lifelib_census SEED SOUPS.
//
// lifelib has no proof of settling, so a soup ends once its population has long been periodic.

#include <iostream>
#include <map>
#include <string>

#include "upattern.h"
#include "classifier.h"
#include "soup/hashsoup.h"

// Generations between looks at the population, and equal looks after which a soup has ended.
const int STRIDE = 60;
const int STEADY_LOOKS = 12;
const int MOST_LOOKS = 2000;

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    apg::lifetree<uint32_t, 1> tree(100);
    apg::classifier classifier(&tree, "b3s23");
    std::map<std::string, int64_t> tally;
    for (uint64_t index = 0; index < std::stoull(argv[2]); index++) {
        std::vector<apg::bitworld> soup = apg::hashsoup(argv[1] + std::to_string(index), "C1");
        apg::upattern<apg::VTile28, 28> universe;
        universe.insertPattern(soup);
        for (int look = 0, steady = 0, last = -1; steady < STEADY_LOOKS && look < MOST_LOOKS; look++) {
            universe.advance(0, 0, STRIDE);
            int population = universe.totalPopulation();
            steady = population == last ? steady + 1 : 0;
            last = population;
        }
        // The second plane records where cells have been, which keeps an oscillator's parts together.
        // Sleeping tiles must wake to record it.
        universe.decache();
        universe.advance(0, 1, 30);
        std::vector<apg::bitworld> planes(2);
        universe.extractPattern(planes);
        classifier.census(tally, planes, nullptr, true);
    }
    for (const auto& entry : tally) std::cout << entry.first << " " << entry.second << "\n";
}
