//! The results of a comparison, as a table and as CSV.

use adjutant_core::model::pluralize;

use super::measure::RunMetrics;
use super::{Measure, Plan, Setting, Stats, Value};

#[derive(Debug)]
pub struct Results {
    pub plan: Plan,
    pub seeds: Vec<u64>,
    /// The metrics of each run, indexed by variant and then by seed.
    pub(super) metrics: Vec<Vec<RunMetrics>>,
}

/// One measure of one variant, over all seeds.
#[derive(Clone, Debug)]
pub struct Row {
    /// The setting's value, or `None` for the unchanged project.
    pub value: Option<Value>,
    /// The statistics of the runs that have this measure, if any do.
    pub stats: Option<Stats>,
    /// The statistics of this variant minus the first, paired by seed. The first has none.
    change: Option<Stats>,
    /// The first variant's mean, over the seeds in `change`.
    baseline_mean: f64,
    /// The number of decimals, which is the same for every row of a measure.
    decimals: usize,
}

impl Results {
    pub fn setting(&self) -> Option<&Setting> {
        self.plan.variation.as_ref().map(|variation| &variation.setting)
    }

    /// Returns text such as "20 seeds from 1".
    pub fn describe_seeds(&self) -> String {
        format!("{} from {}", pluralize(self.seeds.len(), "seed"), self.seeds[0])
    }

    /// Returns rows for the main measures, and for any other that differs between runs.
    pub fn table(&self) -> Vec<(Measure, Vec<Row>)> {
        let varies = |measure: Measure| {
            let first = self.metrics[0][0].get(measure);
            self.metrics.iter().flatten().any(|run| run.get(measure) != first)
        };
        let shown = Measure::ALL.iter().copied().filter(|&it| it.is_main() || varies(it));
        shown.map(|measure| (measure, self.rows(measure))).collect()
    }

    /// Returns the seed and the value of each run of a variant that has the measure.
    pub fn runs(&self, variant: usize, measure: Measure) -> impl Iterator<Item = (u64, f64)> {
        let runs = self.seeds.iter().zip(&self.metrics[variant]);
        runs.filter_map(move |(&seed, run)| Some((seed, run.get(measure)?)))
    }

    /// Returns warnings that keep a reader from drawing false conclusions from the table.
    pub fn caveats(&self) -> Vec<String> {
        let alike =
            |a: &RunMetrics, b: &RunMetrics| Measure::ALL.iter().all(|&it| a.get(it) == b.get(it));
        let (first, others) = (&self.metrics[0], &self.metrics[1..]);
        let mut caveats = Vec::new();
        let is_constant = |runs: &Vec<RunMetrics>| runs.iter().all(|run| alike(run, &runs[0]));
        let is_as_first = |runs: &Vec<RunMetrics>| runs.iter().zip(first).all(|(a, b)| alike(a, b));
        if self.seeds.len() > 1 && self.metrics.iter().all(is_constant) {
            caveats.push("The seed changed no measure, so this is one case, played many times. For a spread, the scenario needs something random.".to_owned());
        }
        if !others.is_empty() && others.iter().all(is_as_first) {
            caveats.push("The setting changed no measure in this scenario.".to_owned());
        }
        let runs = || self.metrics.iter().flatten();
        match runs().filter(|run| run.get(Measure::TimeToFinish).is_none()).count() {
            0 => {}
            count if count == runs().count() => {
                caveats.push("No run has a time to finish: there was no work, or it never ran out.".to_owned());
            }
            count => caveats.push(format!(
                "{count} of {} runs did not finish, and are left out of the time to finish. Make the scenario longer.",
                runs().count()
            )),
        }
        caveats
    }

    /// Returns a CSV file with a line for each run.
    pub fn to_csv(&self) -> Vec<u8> {
        let columns = Measure::ALL.iter().map(|measure| measure.column());
        let heading = ["scenario", "setting", "value", "seed"].into_iter().chain(columns);
        let mut lines: Vec<Vec<String>> = vec![heading.chain(["hash"]).map(Into::into).collect()];
        let setting = self.setting().map(Setting::to_string).unwrap_or_default();
        for (value, runs) in self.plan.values().into_iter().zip(&self.metrics) {
            for (seed, run) in self.seeds.iter().zip(runs) {
                let mut line = vec![escape_formula(&self.plan.scenario), escape_formula(&setting)];
                line.extend([value.map(|it| it.to_string()).unwrap_or_default(), seed.to_string()]);
                line.extend(Measure::ALL.iter().map(|&measure| {
                    let rounded = run.get(measure).map(|it| (it * 1e4).round() / 1e4 + 0.0);
                    rounded.map(|number| number.to_string()).unwrap_or_default()
                }));
                // Without the prefix, a spreadsheet would read some hashes as numbers.
                line.push(format!("0x{:016x}", run.hash));
                lines.push(line);
            }
        }
        let mut writer = csv::Writer::from_writer(Vec::new());
        let written = lines.iter().try_for_each(|line| writer.write_record(line));
        written.ok().and_then(|()| writer.into_inner().ok()).expect("rows have equal lengths")
    }

    fn rows(&self, measure: Measure) -> Vec<Row> {
        let all = self.metrics.iter().flatten().filter_map(|run| run.get(measure));
        let decimals = match all.fold(0.0, f64::max) {
            ..10.0 => 2,
            ..1000.0 => 1,
            _ => 0,
        };
        let row = |(variant, value): (usize, Option<Value>)| {
            let pairs = self.metrics[0].iter().zip(&self.metrics[variant]).filter(|_| variant > 0);
            let pairs = pairs.filter_map(|(first, own)| first.get(measure).zip(own.get(measure)));
            Row {
                value,
                stats: Stats::of(self.runs(variant, measure).map(|(_, number)| number)),
                baseline_mean: Stats::of(pairs.clone().map(|(first, _)| first))
                    .map_or(0.0, |it| it.mean),
                change: Stats::of(pairs.map(|(first, own)| own - first)),
                decimals,
            }
        };
        self.plan.values().into_iter().enumerate().map(row).collect()
    }
}

impl Row {
    /// The headings of [`Self::cells`].
    pub const HEADINGS: [&str; 7] =
        ["Mean", "SD", "Min", "Median", "Max", "Change", "95% interval"];
    /// The number of leading columns that apply when there is only one variant.
    pub const SINGLE_VARIANT_COLUMNS: usize = 5;

    pub fn cells(&self) -> [String; 7] {
        let Some(stats) = self.stats else {
            return std::array::from_fn(|column| if column == 0 { "none" } else { "" }.to_owned());
        };
        let (mut change, mut interval) = Default::default();
        if let Some(stats) = self.change {
            change = match stats.mean {
                _ if stats.min == 0.0 && stats.max == 0.0 => "same".to_owned(),
                by if self.baseline_mean == 0.0 => self.format_signed(by),
                by => {
                    let percent = format_signed(100.0 * by / self.baseline_mean, 1);
                    format!("{} ({percent}%)", self.format_signed(by))
                }
            };
            if let Some(margin) = stats.margin_of_error().filter(|&margin| margin > 0.0) {
                let [low, high] = [-margin, margin].map(|off| self.format_signed(stats.mean + off));
                interval = format!("{low} to {high}");
            }
        }
        let [mean, min, median, max] =
            [stats.mean, stats.min, stats.quartiles[1], stats.max].map(|it| self.format(it));
        let std_dev = stats.std_dev.map(|it| self.format(it)).unwrap_or_default();
        [mean, std_dev, min, median, max, change, interval]
    }

    /// Returns whether it differs from the first variant by more than the seeds can explain.
    pub fn is_significant(&self) -> bool {
        self.change
            .is_some_and(|it| it.margin_of_error().is_some_and(|margin| it.mean.abs() > margin))
    }

    /// Formats a number with this row's decimals.
    pub fn format(&self, number: f64) -> String {
        self.format_signed(number).trim_start_matches('+').to_owned()
    }

    fn format_signed(&self, number: f64) -> String {
        format_signed(number, self.decimals)
    }
}

/// Formats a number with its sign, unless it rounds to zero.
fn format_signed(number: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", number.abs());
    match digits.bytes().all(|it| matches!(it, b'0' | b'.')) {
        true => digits,
        false => format!("{}{digits}", if number < 0.0 { '-' } else { '+' }),
    }
}

/// Escapes a designer's text so that no spreadsheet takes it for a formula.
fn escape_formula(text: &str) -> String {
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']);
    format!("{}{text}", if is_formula { "'" } else { "" })
}

#[cfg(test)]
mod tests {
    use super::format_signed;

    #[test]
    fn what_rounds_to_zero_has_no_sign() {
        let printed = [-0.0, -0.04, 0.04, -0.06, 12.0].map(|number| format_signed(number, 1));
        assert_eq!(printed, ["0.0", "0.0", "0.0", "-0.1", "+12.0"]);
    }
}
