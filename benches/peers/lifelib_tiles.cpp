// Runs an RLE file with lifelib's tile engine, which its Python package does not expose, and prints
// the population. Usage: lifelib_tiles FILE GENERATIONS, for an even number of generations.

#include <fstream>
#include <iostream>
#include <string>

#include "upattern.h"

int main(int argc, char** argv) {
    if (argc != 3) return 2;
    std::ifstream file(argv[1]);
    std::string runs;
    for (std::string line; std::getline(file, line);) {
        if (line[0] != '#' && line[0] != 'x') runs += line;
    }
    apg::upattern<apg::VTile28, 28> universe;
    universe.insertPattern(runs);
    universe.advance(0, 0, std::stoull(argv[2]));
    std::cout << universe.totalPopulation() << std::endl;
}
