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
    let mut seen = [0; 512];
    for (_, shape) in (1..8).flat_map(isotropic::shapes) {
        let images: std::collections::HashSet<usize> = isotropic::images(shape).collect();
        images.into_iter().for_each(|image| seen[image] += 1);
    }
    assert!((0..512usize).all(|n| seen[n] == i32::from(n & CENTRE == 0 && (1..8).contains(&n.count_ones()))));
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
