use super::*;

const ONE_CORE: Resources = Resources { threads: 1, memory: 1 << 30 };
const TWO_CORES: Resources = Resources { threads: 2, ..ONE_CORE };
const SMALL: TileCosts = TileCosts { pace: 1e-6, bytes: 80_000, awake: 40 };
const LARGE: TileCosts = TileCosts { pace: 1e-4, bytes: 4_000_000, awake: 4000 };
const REGULAR: Texture = Texture { variety: 0.1, density: 0.1 };
const SOUP: Texture = Texture { variety: 1.0, density: 0.3 };

fn ahead(remaining: f64) -> Horizon {
    Horizon::new(remaining, remaining, 0.0)
}

/// The choice after 1,000 generations, in which a population of 1,000 became `population`.
fn review(population: u64, tiles: TileCosts, horizon: Horizon, resources: Resources) -> FromTiles {
    let mut policy = Policy::default();
    policy.start_tiles(500, 1000);
    assert!(!policy.is_review_due(999) && policy.is_review_due(1000));
    policy.review(1000.0 * tiles.pace, (1000, population), || REGULAR, tiles, horizon, resources)
}

#[test]
fn a_long_run_gets_a_race_if_there_is_a_core_and_memory_for_it() {
    assert!(matches!(review(1000, SMALL, ahead(1e6), TWO_CORES), FromTiles::Race(_)));
    assert!(matches!(review(1000, SMALL, ahead(1e6), ONE_CORE), FromTiles::Try(_)));
    assert!(matches!(review(1000, SMALL, ahead(1e6), Resources { memory: 1 << 20, ..TWO_CORES }), FromTiles::Try(_)));
}

#[test]
fn short_runs_thinning_soups_and_sleepers_stay_on_tiles() {
    for resources in [ONE_CORE, TWO_CORES] {
        assert_eq!(review(1000, LARGE, ahead(400.0), resources), FromTiles::Stay);
        assert_eq!(review(800, LARGE, ahead(10_000.0), resources), FromTiles::Stay);
        assert_ne!(review(1000, LARGE, ahead(10_000.0), resources), FromTiles::Stay);
        assert_eq!(review(1000, TileCosts { awake: 0, ..SMALL }, ahead(1e30), resources), FromTiles::Stay);
    }
}

#[test]
fn hashlife_starts_on_both_cores_if_tiles_would_take_long() {
    assert!(matches!(review(1000, LARGE, ahead(1e6), TWO_CORES), FromTiles::Try(_)));
}

#[test]
fn a_soups_ash_needs_a_longer_run_than_a_machine_does() {
    let is_tried = |first_population, remaining| {
        let mut policy = Policy::default();
        policy.start_tiles(0, first_population);
        policy.review(0.1, (2048, 1000), || REGULAR, LARGE, ahead(0.0), TWO_CORES);
        policy.review(0.2, (4096, 1000), || REGULAR, LARGE, ahead(remaining), TWO_CORES) != FromTiles::Stay
    };
    assert!(!is_tried(15_000, 6000.0) && is_tried(15_000, 30_000.0) && is_tried(1000, 6000.0));
}

#[test]
fn a_soup_is_still_seen_to_thin_after_a_failed_trial() {
    let mut policy = Policy::default();
    policy.start_tiles(256, 1000);
    policy.review(0.1, (512, 800), || SOUP, LARGE, ahead(1e5), ONE_CORE);
    policy.start_tiles(8, 799);
    assert!(!policy.is_review_due(511) && policy.is_review_due(512));
    assert_eq!(policy.review(0.2, (512, 640), || SOUP, LARGE, ahead(1e4), ONE_CORE), FromTiles::Stay);
}

#[test]
fn chaos_needs_a_longer_run_than_a_machine_does() {
    let is_tried = |earlier_population, (variety, density), remaining| {
        let (mut policy, tiles) = (Policy::default(), TileCosts { pace: 1e-3, ..LARGE });
        let mut review = |age| policy.review(0.01, age, || Texture { variety, density }, tiles, ahead(0.0), ONE_CORE);
        review((8, earlier_population));
        review((16, 1000));
        policy.review(0.01, (32, 1000), || Texture { variety, density }, tiles, ahead(remaining), ONE_CORE)
            != FromTiles::Stay
    };
    assert!(!is_tried(1000, (0.99, 0.3), 2000.0) && !is_tried(2000, (0.99, 0.05), 2000.0));
    assert!(is_tried(1000, (0.99, 0.05), 2000.0) && is_tried(2000, (0.2, 0.3), 2000.0));
    assert!(is_tried(2000, (0.99, 0.3), 8000.0));
}

#[test]
fn many_calls_count_as_one_run_even_at_the_end_of_one() {
    assert!(matches!(review(1000, SMALL, Horizon::new(0.0, 1024.0, 1e6), TWO_CORES), FromTiles::Try(_)));
    assert_eq!(review(1000, SMALL, Horizon::new(0.0, 1024.0, 0.0), TWO_CORES), FromTiles::Stay);
    assert_eq!(review(1000, SMALL, Horizon::new(1.0, 1.0, 1e6), TWO_CORES), FromTiles::Stay);
}

#[test]
fn trials_that_never_gain_are_repeated_and_waste_a_bounded_share() {
    let (mut policy, total) = (Policy::default(), 1u64 << 22);
    let (mut now, mut trials) = (0.0, 0);
    for generations in (3..22).map(|power| 1u64 << power) {
        now += SMALL.pace * (generations / 2) as f64;
        let horizon = ahead((total - generations) as f64);
        if let FromTiles::Try(mut trial) = policy.review(now, (generations, 1000), || SOUP, SMALL, horizon, ONE_CORE) {
            while trial.keeps_up(now, 256.0, 0.0) {
                now += 1e-4;
            }
            let tree = TreeCosts { tiles: 100, bytes: 1 << 20 };
            assert_eq!(policy.after_lag(now, &mut trial, tree, ONE_CORE), FromLag::TimeTiles);
            assert_eq!(policy.after_timing(now, &mut trial, SMALL, horizon, ONE_CORE), FromTiming::Leave);
            trials += 1;
        }
    }
    assert!(trials > 1 && policy.wasted < 1.01 * WASTE * SMALL.pace * total as f64);
}

#[test]
fn a_trial_may_lag_by_its_allowance_and_more_late_in_a_step() {
    let mut trial = TrialLimits::new(10.0, 1.0, 1e-3);
    assert!(trial.keeps_up(10.9, 1000.0, 0.0) && !trial.keeps_up(11.1, 1000.0, 0.0));
    assert!(trial.keeps_up(13.9, 1000.0, 0.75) && !trial.keeps_up(14.1, 1000.0, 0.75));
    trial.complete(1000.0);
    assert!(trial.keeps_up(11.9, 1000.0, 0.0) && !trial.keeps_up(12.1, 1000.0, 0.0));
}

#[test]
fn a_giant_leap_does_not_excuse_slow_steps_after_it() {
    let mut trial = TrialLimits::new(0.0, 1e20, 1e-6);
    trial.complete(1e30);
    trial.resume(1.0, Horizon::new(1.0, 1.0, 1e30));
    assert!(trial.keeps_up(1.1, 1.0, 0.0) && !trial.keeps_up(2.0, 1.0, 0.0));
}

#[test]
fn a_lagging_tree_is_left_only_for_tiles_that_fit_and_are_quicker() {
    let (mut policy, mut trial) = (Policy::default(), TrialLimits::untimed(0.0, 1000));
    let mut after_lag = |now, tiles, bytes| policy.after_lag(now, &mut trial, TreeCosts { tiles, bytes }, ONE_CORE);
    assert_eq!(after_lag(1.0, u64::MAX, 0), FromLag::Stay);
    assert_eq!(after_lag(1.0, 1 << 20, 0), FromLag::Stay, "moving would cost more than the run so far");
    assert_eq!(after_lag(100.0, 1 << 20, 1 << 30), FromLag::Leave);
    assert_eq!(after_lag(100.0, 1 << 20, 1 << 20), FromLag::TimeTiles);
    assert_eq!(policy.after_timing(100.0, &mut trial, LARGE, ahead(1e6), ONE_CORE), FromTiming::Stay);
    assert_eq!(policy.after_timing(100.0, &mut trial, LARGE, ahead(1e6), ONE_CORE), FromTiming::Leave);
}

#[test]
fn a_race_ends_when_it_costs_too_much_or_the_pattern_calms_down() {
    assert!(RaceLimits::new(0.0, 1.0, SMALL).goes_on(1e9, SMALL, TWO_CORES));
    assert!(!RaceLimits::new(0.0, 1.0, SMALL).goes_on(0.0, TileCosts { awake: 10, ..SMALL }, TWO_CORES));
    let mut race = RaceLimits::new(0.0, 1.0, LARGE);
    assert!(race.goes_on(1.9, LARGE, TWO_CORES) && !race.goes_on(2.1, LARGE, TWO_CORES));
}
