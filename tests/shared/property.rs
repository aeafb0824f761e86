//! Runs the property tests of every crate with the same configuration.

#![allow(dead_code, reason = "each crate uses only a part")]

use std::cell::RefCell;

use proptest::prelude::*;
use proptest::test_runner::{RngSeed, TestRunner, contextualize_config};

/// Runs `test` on `cases` inputs. If it panics, this shrinks the input and reports it.
///
/// Unlike the body of `proptest!`, `test` may count what came up. Assert on the counts afterward,
/// or a failure would shrink to an input that is merely too small.
#[track_caller]
pub fn check<S: Strategy>(cases: u32, strategy: S, test: impl FnMut(S::Value)) {
    check_variant(0, cases, strategy, test);
}

/// Like [`check`], for use in a loop over fixtures: each `variant` gets different inputs.
#[track_caller]
pub fn check_variant<S: Strategy>(
    variant: usize,
    cases: u32,
    strategy: S,
    test: impl FnMut(S::Value),
) {
    // The `PROPTEST_*` variables override these.
    let mut config = contextualize_config(ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        max_shrink_iters: 4096,
        max_shrink_time: 20_000,
        ..ProptestConfig::default()
    });
    if let RngSeed::Fixed(seed) = &mut config.rng_seed {
        *seed ^= (variant as u64) << 32;
    }
    let test = RefCell::new(test);
    let result = TestRunner::new(config).run(&strategy, |input| {
        test.borrow_mut()(input);
        Ok(())
    });
    if let Err(error) = result {
        panic!("{error}");
    }
}

/// Generates exactly `len` items, and shrinks by dropping some. A `vec` of fixed length drops none.
pub fn list<S: Strategy>(item: S, len: usize) -> impl Strategy<Value = Vec<S::Value>> {
    prop::collection::vec((prop::bool::weighted(1.0), item.no_shrink()), len).prop_map(|items| {
        items.into_iter().filter_map(|(is_kept, item)| is_kept.then_some(item)).collect()
    })
}
