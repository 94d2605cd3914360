"""Collides two gliders head on, in every lane and phase of a range, and says what each collision leaves."""

import efil

GENERATIONS = 400


def collide(pair: efil.Pattern) -> tuple[int, str]:
    """The peak population, and what is left."""
    universe = efil.Universe(pair)
    populations = {universe.advance().population for _ in range(GENERATIONS)}
    if populations == {pair.population}:
        return pair.population, "miss"
    if universe.bbox is None:
        return max(populations), "nothing"
    _, _, width, height = universe.bbox
    return max(populations), f"{universe.population} cells in {width}x{height}"


def main() -> None:
    glider = efil.Pattern("glider")
    oncoming = efil.Universe(glider.transform("rotate_180").translate(16, 16))
    print("phase  lane  peak  outcome")
    for phase in range(4):
        for lane in range(-6, 7):
            peak, outcome = collide(glider | oncoming.snapshot().translate(lane, 0))
            print(f"{phase:5} {lane:5} {peak:5}  {outcome}")
        oncoming.advance()


if __name__ == "__main__":
    main()
