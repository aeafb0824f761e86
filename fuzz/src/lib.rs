//! What each fuzz target does with a case. It needs no fuzzer, so a test can keep it working.
//! The targets themselves are in `.targets/`.

mod case;
mod imports;
mod pack;
mod project;
mod recording;
mod saved;
mod scene;

use std::ops::Range;

pub use case::Case;

use adjutant_project::ron_text::Tokens;

/// A way in for bytes from outside.
pub struct Target {
    /// Sound cases to start from.
    pub seeds: fn() -> Vec<Case>,
    /// Panics at a finding. Gives `None` where the case is refused.
    pub run: fn(&Case) -> Option<()>,
}

/// A project's files, and what `compare` is asked to vary.
pub const PROJECT: Target = Target { seeds: project::seeds, run: project::run };
/// A pack's files.
pub const PACK: Target = Target { seeds: pack::seeds, run: pack::run };
/// A saved runtime and board, and the editor's recovery file.
pub const SAVED: Target = Target { seeds: saved::seeds, run: saved::run };
/// A game's recording.
pub const RECORDING: Target = Target { seeds: recording::seeds, run: recording::run };
/// Unreal's lists and tables of tags.
pub const TAGS: Target = Target { seeds: imports::tag_seeds, run: imports::run };
/// Tiled maps, LDtk projects and Moving AI maps.
pub const MAPS: Target = Target { seeds: imports::map_seeds, run: imports::run };

/// The bytes of each token of RON, for a mutator.
pub fn tokens(text: &str) -> Vec<Range<usize>> {
    Tokens::new(text).spans().collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_target_takes_its_seeds_all_the_way() {
        const TRIED: usize = 8;
        for target in [PROJECT, PACK, SAVED, RECORDING, TAGS, MAPS] {
            let seeds = (target.seeds)();
            // From the end, where the seeds that are one of a kind are.
            for seed in seeds.iter().rev().step_by((seeds.len() / TRIED).max(1)) {
                assert_eq!(Case::read(&seed.to_bytes()), *seed);
                assert!((target.run)(seed).is_some(), "{} {}", seed.title, seed.files[0].0);
            }
        }
    }
}
