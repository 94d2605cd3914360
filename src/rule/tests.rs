use super::*;
use crate::reference;

fn rule(text: &str) -> Rule {
    text.parse().unwrap()
}

#[test]
fn spellings_of_life_agree() {
    for text in ["B3/S23", "b3s23", "S23/B3", "s23b3", "23/3", "Life", "Conway's Life", " B3 / S32 ", "B3/23"] {
        assert_eq!(rule(text), Rule::LIFE, "{text}");
    }
    assert_eq!(rule("B3aceijknqry/S2aceikn3"), Rule::LIFE);
    assert_eq!(rule("Day & Night").to_string(), "B3678/S34678");
    assert_eq!(rule("/2"), rule("Seeds"));
}

#[test]
fn rules_print_as_they_are_usually_written() {
    for text in ["B3/S23", "B2/S", "B13/S012V", "B24/S35H", "B2n3/S23-q", "B3/S2-i34q", "B38/S02ac8"] {
        assert_eq!(rule(text).to_string(), text);
    }
}

#[test]
fn every_rule_survives_printing() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..100 {
        let original = reference::random_rule(&mut random);
        assert_eq!(rule(&original.to_string()), original);
    }
}

#[test]
fn letters_cover_each_neighbourhood_once() {
    for (neighbours, lettered) in [(Neighbours::Moore, 1..8), (Neighbours::Hexagonal, 2..5)] {
        let mut seen = [0; 512];
        for (_, images) in (0..=8).flat_map(|count| isotropic::shapes(neighbours, count)) {
            std::collections::HashSet::<usize>::from_iter(images).into_iter().for_each(|image| seen[image] += 1);
        }
        assert!(
            (0..512).all(|n| seen[n] == i32::from(n & !neighbours.mask() == 0 && lettered.contains(&n.count_ones())))
        );
    }
}

#[test]
fn hexagonal_letters_are_ortho_meta_and_para() {
    let [north, east, south_east, south, west, north_west] = [7, 3, 0, 1, 5, 8].map(|bit| 1usize << bit);
    let shapes = [
        ("2o", north | north_west),
        ("2m", west | north),
        ("2p", east | west),
        ("3o", east | south_east | south),
        ("3m", north | east | west),
        ("3p", north | south_east | west),
        ("4o", north | east | south_east | south),
        ("4m", north | east | south_east | west),
        ("4p", north | east | south | west),
    ];
    for (name, _) in shapes {
        let rule = rule(&format!("B{name}/SH"));
        // The north-east cell is no neighbour.
        assert!(shapes.iter().all(|&(other, live)| rule.next(live | 1 << 6) == (other == name)), "{name}");
        assert_eq!(rule.to_string().parse::<Rule>().unwrap(), rule);
    }
    assert_eq!(rule("B2o/S2m34H"), rule("b2-mp/s2-op3omp4h"));
    assert_eq!(rule("B2omp/S34H").to_string(), "B2/S34H");
}

#[test]
fn a_hexagonal_map_runs_in_gollys_order() {
    use base64::Engine;
    // S, SE, W, centre, E, NW, N, as offsets from the centre.
    for (place, offset) in [(0, 1), (1, 1), (-1, 0), (0, 0), (1, 0), (-1, -1), (0, -1)].into_iter().enumerate() {
        let table = (1u128 << 127 >> (64 >> place)).to_be_bytes();
        let read = rule(&format!("MAP{}", base64::engine::general_purpose::STANDARD.encode(table)));
        let lone = 1 << OFFSETS.iter().position(|&other| other == offset).unwrap();
        assert_eq!(read, Rule::from_fn(|live| live & (Neighbours::Hexagonal.mask() | CENTRE) == lone));
        assert_eq!(rule(&read.to_string()), read);
    }
}

#[test]
fn generations_rules_with_two_states_are_ordinary() {
    for text in ["23/3/2", "B3/S23/2", "B3/S23/C2", "b3/s23/g2", "B3S23/C2", "g2b3s23", "C2/B3/S23", "23 / 3 / 2"] {
        assert_eq!(rule(text), Rule::LIFE, "{text}");
    }
    for (text, same) in [("/2/2", "Seeds"), ("34/2/2H", "B2/S34H"), ("012/13/2V", "B13/S012V"), ("3/2", "B2/S3")] {
        assert_eq!(rule(text), rule(same), "{text}");
    }
}

#[test]
fn short_maps_name_their_own_neighbours() {
    // Of the 32 von Neumann neighbourhoods, only the one with just the north cell live: index 16.
    assert_eq!(rule("MAPAACAAA"), Rule::from_fn(|live| live & 0b010_111_010 == 0b010_000_000));
    assert_eq!(rule("B2/S34H").symmetries().len(), 4);
}

#[test]
fn refusals_name_the_kind() {
    for (text, kind) in [
        ("B03/S23", "B0"),
        ("345/2/4", "Generations"),
        ("B2/S345/C4", "Generations"),
        ("23/3/25", "Generations"),
        ("g25b3s23", "Generations"),
        ("B2a/S2H", "`a`"),
        ("B2o/S2V", "eight or six"),
        ("g4b2s345", "Generations"),
        ("R5,C0,M1,S34..58,B34..45,NM", "Larger than Life"),
        ("WireWorld", "rule tables"),
        ("BriansBrain", "rule tables"),
        ("", "rule tables"),
        ("é", "rule tables"),
        ("B39/S23", "not 9"),
        ("B5/S2V", "not 5"),
        ("B2z/S", "`z`"),
        ("B2-/S", "`-`"),
        ("MAPxyz", "base64"),
    ] {
        let message = text.parse::<Rule>().unwrap_err().to_string();
        assert!(message.contains(kind), "{text}: {message}");
    }
}

#[test]
fn larger_than_life_of_range_one_is_an_ordinary_rule() {
    for (text, plain) in [
        ("R1,C0,M0,S2..3,B3..3,NM", "B3/S23"),
        ("R1,C2,M1,S3..4,B3..3,NM", "B3/S23"),
        ("1,3,3,3,4", "B3/S23"),
        ("R1,C2,S2-3,B3,6", "B36/S23"),
        ("R1,C2,S,B2", "B2/S"),
        ("R1,C0,M1,S1..5,B1..1,NN", "B1/S01234V"),
    ] {
        assert_eq!(text.parse::<Rule>().unwrap(), plain.parse().unwrap(), "{text}");
    }
    for text in ["R2,C0,M0,S2..3,B3..3,NM", "R1,C3,M0,S2..3,B3..3,NM", "R1,C0,M0,S2..3,NM"] {
        assert!(text.parse::<Rule>().is_err(), "{text}");
    }
}
