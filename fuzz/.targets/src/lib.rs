//! Runs the bodies in `adjutant_fuzz` under libFuzzer, with mutations that know the formats.

mod dice;
mod lines;
mod ron;

use std::path::Path;

use adjutant_fuzz::{Case, Target};
use dice::Dice;

/// Declares the fuzz target of this binary.
#[macro_export]
macro_rules! target {
    ($target:ident) => {
        use adjutant_fuzz::{Case, $target};
        use std::sync::LazyLock;

        static MUTATOR: LazyLock<$crate::Mutator> = LazyLock::new(|| $crate::Mutator::new(&$target));

        libfuzzer_sys::fuzz_target!(init: MUTATOR.write_seeds(env!("CARGO_BIN_NAME")), |bytes: &[u8]| {
            ($target.run)(&Case::read(bytes));
        });
        libfuzzer_sys::fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| {
            MUTATOR.mutate(bytes, size, most, seed)
        });
    };
}

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

pub struct Mutator {
    seeds: Vec<Case>,
    pool: ron::Pool,
}

impl Mutator {
    pub fn new(target: &Target) -> Self {
        let (seeds, mut pool) = ((target.seeds)(), ron::Pool::default());
        for (_, bytes) in seeds.iter().flat_map(|seed| &seed.files) {
            pool.learn(&String::from_utf8_lossy(bytes));
        }
        // The tests spell out operators, actions and fields that no sample uses.
        let tests = Path::new(ROOT).join("../../tests/headless").read_dir().into_iter().flatten();
        for code in tests.flatten().filter_map(|file| std::fs::read_to_string(file.path()).ok()) {
            let snippets = code.split("r#\"").skip(1).filter_map(|rest| rest.split_once("\"#"));
            snippets.for_each(|(snippet, _)| pool.learn(snippet));
        }
        Self { seeds, pool }
    }

    pub fn write_seeds(&self, target: &str) {
        let corpus = Path::new(ROOT).join("corpus").join(target);
        std::fs::create_dir_all(&corpus).expect("the corpus can be made");
        for (number, seed) in self.seeds.iter().enumerate() {
            let file = corpus.join(format!("seed-{number}"));
            std::fs::write(file, seed.to_bytes()).expect("the corpus can be written");
        }
    }

    pub fn mutate(&self, bytes: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
        let (mut case, dice) = (Case::read(&bytes[..size]), &mut Dice::new(seed));
        let sample = |case: &Case| case.title.split('/').next().map(str::to_owned);
        let alike: Vec<&Case> =
            self.seeds.iter().filter(|it| sample(it) == sample(&case)).collect();
        match (dice.below(40), dice.pick(&alike)) {
            (_, None) => case = dice.pick(&self.seeds).cloned().unwrap_or(case),
            (0, Some(other)) => case.title.clone_from(&other.title),
            (1, Some(other)) => case.files.extend(other.files.first().cloned()),
            (2, _) if case.files.len() > 1 => _ = case.files.remove(dice.below(case.files.len())),
            (_, Some(other)) => {
                let index = dice.below(case.files.len());
                if let Some((name, bytes)) = case.files.get_mut(index) {
                    let is_ron = name.ends_with(".ron") || ["runtime", "board"].contains(&&**name);
                    let changed = str::from_utf8(bytes).ok().and_then(|text| match dice.below(8) {
                        0 => None,
                        _ if is_ron => (0..8).find_map(|_| self.pool.mutate(text, dice)),
                        1 | 2 => None,
                        _ => lines::mutate(text, other, dice),
                    });
                    match changed {
                        Some(text) => *bytes = text.into_bytes(),
                        None => mutate_bytes(bytes),
                    }
                }
            }
        }
        let changed = case.to_bytes();
        if changed.len() > most {
            return libfuzzer_sys::fuzzer_mutate(bytes, size, most);
        }
        bytes[..changed.len()].copy_from_slice(&changed);
        changed.len()
    }
}

fn mutate_bytes(bytes: &mut Vec<u8>) {
    let (size, most) = (bytes.len(), bytes.len() + 64);
    bytes.resize(most, 0);
    let size = libfuzzer_sys::fuzzer_mutate(bytes, size, most);
    bytes.truncate(size);
}
