//! The results of a comparison, as a table and as CSV.

use adjutant_core::model::pluralize;

use adjutant_project::sheet::escape_formula;

use super::measure::RunMetrics;
use super::{Measure, Metric, Plan, Stats, Variant};

#[derive(Debug)]
pub struct Results {
    pub plan: Plan,
    pub seeds: Vec<u64>,
    pub metrics: Vec<Metric>,
    /// The runs, indexed by variant and then by seed.
    pub(super) runs: Vec<Vec<RunMetrics>>,
}

/// One measure of one variant, over all seeds.
#[derive(Clone, Debug)]
pub struct Row {
    pub variant: Variant,
    is_rate: bool,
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
    /// Returns text such as "20 seeds from 1".
    pub fn describe_seeds(&self) -> String {
        format!("{} from {}", pluralize(self.seeds.len(), "seed"), self.seeds[0])
    }

    /// Returns rows for the scenario's own measures, or else for the main ones, and then for any other
    /// that differs between runs.
    pub fn table(&self) -> Vec<(Metric, Vec<Row>)> {
        let (own, builtin): (Vec<_>, Vec<_>) =
            self.metrics.iter().partition(|it| it.builtin.is_none());
        let is_shown = |metric: &&Metric| {
            let first = self.runs[0][0].get(metric);
            (own.is_empty() && metric.builtin.is_some_and(Measure::is_main))
                || self.runs.iter().flatten().any(|run| run.get(metric) != first)
        };
        let shown = own.iter().copied().chain(builtin.into_iter().filter(is_shown));
        shown.map(|metric| (metric.clone(), self.rows(metric))).collect()
    }

    /// Returns the seed and the value of each run of a variant that has the measure.
    pub fn runs(&self, variant: usize, metric: &Metric) -> impl Iterator<Item = (u64, f64)> {
        let runs = self.seeds.iter().zip(&self.runs[variant]);
        runs.filter_map(move |(&seed, run)| Some((seed, run.get(metric)?)))
    }

    /// Returns warnings that keep a reader from drawing false conclusions from the table.
    pub fn caveats(&self) -> Vec<String> {
        let alike = |a: &RunMetrics, b: &RunMetrics| a.values == b.values;
        let (first, others) = (&self.runs[0], &self.runs[1..]);
        let mut caveats = Vec::new();
        let is_constant = |runs: &Vec<RunMetrics>| runs.iter().all(|run| alike(run, &runs[0]));
        let is_as_first = |runs: &Vec<RunMetrics>| runs.iter().zip(first).all(|(a, b)| alike(a, b));
        if self.seeds.len() > 1 && self.runs.iter().all(is_constant) {
            caveats.push("The seed changed no measure, so this is one case, played many times. For a spread, the scenario needs something random.".to_owned());
        }
        if !others.is_empty() && others.iter().all(is_as_first) {
            caveats.push("The setting changed no measure in this scenario.".to_owned());
        }
        let runs = || self.runs.iter().flatten();
        let mut rejections = runs().filter_map(|run| run.rejection.as_ref());
        if let Some(first) = rejections.next() {
            let (count, all) = (1 + rejections.count(), runs().count());
            caveats.push(format!(
                "In {count} of {all} runs, an order of the script was rejected, such as {first}."
            ));
        }
        let cut_short = runs().filter(|run| run.is_cut_short).count();
        if cut_short > 0 {
            caveats.push(format!(
                "In {cut_short} of {} runs, the time ran out while units were still on their way. A longer scenario may give other results.",
                runs().count()
            ));
        }
        let lacking = |metric: &Metric| runs().filter(|run| run.get(metric).is_none()).count();
        let own = self.metrics.iter().filter(|it| it.builtin.is_none());
        caveats.extend(own.clone().filter(|it| lacking(it) > 0).map(|it| {
            format!(
                "{} runs have no value for \"{}\", and are left out of it.",
                lacking(it),
                it.label
            )
        }));
        match lacking(&Measure::TimeToFinish.into()) {
            count if count == 0 || own.count() > 0 => {}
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
        // A second setting has two columns of its own.
        let settings = [["setting", "value"], ["setting_2", "value_2"]];
        let settings = &settings[..self.plan.variations.len().clamp(1, 2)];
        let heading = ["scenario"].iter().chain(settings.as_flattened()).chain(&["seed"]).copied();
        let heading = heading.chain(self.metrics.iter().map(Metric::column)).chain(["hash"]);
        let mut lines: Vec<Vec<String>> = vec![heading.map(escape_formula).collect()];
        for (variant, runs) in self.plan.variants().into_iter().zip(&self.runs) {
            for (seed, run) in self.seeds.iter().zip(runs) {
                let mut line = vec![escape_formula(&self.plan.scenario)];
                for (variation, value) in self.plan.variations.iter().zip(&variant.0) {
                    line.extend([
                        escape_formula(&variation.setting.to_string()),
                        value.to_string(),
                    ]);
                }
                line.resize(1 + 2 * settings.len(), String::new());
                line.push(seed.to_string());
                line.extend(self.metrics.iter().map(|metric| {
                    let rounded = run.get(metric).map(|it| (it * 1e4).round() / 1e4 + 0.0);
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

    pub(super) fn rows(&self, measure: &Metric) -> Vec<Row> {
        let all = self.runs.iter().flatten().filter_map(|run| run.get(measure));
        let decimals = match all.fold(0.0, f64::max) {
            ..10.0 => 2,
            ..1000.0 => 1,
            _ => 0,
        };
        let row = |(variant, values): (usize, Variant)| {
            let pairs = self.runs[0].iter().zip(&self.runs[variant]).filter(|_| variant > 0);
            let pairs = pairs.filter_map(|(first, own)| first.get(measure).zip(own.get(measure)));
            Row {
                variant: values,
                is_rate: measure.is_rate,
                stats: Stats::of(self.runs(variant, measure).map(|(_, number)| number)),
                baseline_mean: Stats::of(pairs.clone().map(|(first, _)| first))
                    .map_or(0.0, |it| it.mean),
                change: Stats::of(pairs.map(|(first, own)| own - first)),
                decimals,
            }
        };
        self.plan.variants().into_iter().enumerate().map(row).collect()
    }
}

/// A larger change starts from almost nothing, and its percentage would say nothing.
const MAX_RELATIVE_CHANGE: f64 = 10.0;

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
                by if self.is_rate
                    || by.abs() >= MAX_RELATIVE_CHANGE * self.baseline_mean.abs() =>
                {
                    self.format_signed(by)
                }
                by => {
                    let percent = format_signed(100.0 * by / self.baseline_mean.abs(), 1);
                    format!("{} ({percent}%)", self.format_signed(by))
                }
            };
            if let Some(margin) = stats.margin_of_error().filter(|&margin| margin > 0.0) {
                let most = if self.is_rate { 1.0 } else { f64::INFINITY };
                let end = |off: f64| self.format_signed((stats.mean + off).clamp(-most, most));
                let [low, high] = [-margin, margin].map(end);
                interval = format!("{low} to {high}");
            }
        }
        if self.is_rate {
            let blank = String::new;
            return [self.describe_mean(), blank(), blank(), blank(), blank(), change, interval];
        }
        let [mean, min, median, max] =
            [stats.mean, stats.min, stats.quartiles[1], stats.max].map(|it| self.format(it));
        let std_dev = stats.std_dev.map(|it| self.format(it)).unwrap_or_default();
        [mean, std_dev, min, median, max, change, interval]
    }

    /// Returns the mean with its 95% interval, such as "62% (45% to 76%)".
    pub fn describe_mean(&self) -> String {
        let Some(stats) = self.stats else { return "none".to_owned() };
        let interval = stats.interval(self.is_rate).map(|ends| ends.map(|it| self.format(it)));
        let interval = interval.map(|[low, high]| format!(" ({low} to {high})"));
        self.format(stats.mean) + &interval.unwrap_or_default()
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
        if self.is_rate {
            format_signed(100.0 * number, 0) + "%"
        } else {
            format_signed(number, self.decimals)
        }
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

#[cfg(test)]
mod tests {
    use super::format_signed;

    #[test]
    fn what_rounds_to_zero_has_no_sign() {
        let printed = [-0.0, -0.04, 0.04, -0.06, 12.0].map(|number| format_signed(number, 1));
        assert_eq!(printed, ["0.0", "0.0", "0.0", "-0.1", "+12.0"]);
    }
}
