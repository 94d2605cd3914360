"""Runs a pattern with lifelib's HashLife, offline, and prints its population and the seconds taken.

Usage: lifelib_run.py FILE GENERATIONS STRIDE MEGABYTES
"""

import sys
import time
from importlib import import_module


def main() -> None:
    generations, stride, megabytes = map(int, sys.argv[2:])
    session = import_module("lifelib").load_rules("b3s23")
    start = time.perf_counter()
    pattern = session.lifetree(n_layers=1, memory=megabytes).load(sys.argv[1])
    population = 0
    for _ in range(generations // stride):
        pattern = pattern.advance(stride)
        population = pattern.population
    print(population, time.perf_counter() - start)


if __name__ == "__main__":
    main()
