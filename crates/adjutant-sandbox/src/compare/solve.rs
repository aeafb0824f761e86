//! Searches a range for the value of a setting that gives a measure a wanted mean.

use std::cmp::Ordering;
use std::collections::BTreeMap;

use adjutant_core::model::{Real, suggest};
use adjutant_project::{Progress, Project, ResolvedScenario};

use super::measure::RunMetrics;
use super::{Error, Metric, Plan, Results, Stats, Value, Variation};

/// The range is first sampled in this many parts, since the mean may rise and then fall.
const FIRST_PARTS: i64 = 6;
/// How often the steps may be split in ten.
const MAX_REFINEMENTS: usize = 2;

/// A measure, by its name, and the mean that it should have.
#[derive(Clone, Debug, PartialEq)]
pub struct Goal {
    pub measure: String,
    pub mean: f64,
}

#[derive(Debug)]
pub struct Solution {
    /// Every value that was tried, from the lowest up.
    pub results: Results,
    /// This is `None` if no value in the range gives the mean.
    pub value: Option<Value>,
    /// What was found, and how sure it is, in sentences.
    pub findings: Vec<String>,
}

impl std::str::FromStr for Goal {
    type Err = Error;

    fn from_str(typed: &str) -> Result<Self, Error> {
        let goal = typed.rsplit_once('=').and_then(|(measure, mean)| {
            let (number, scale) =
                mean.trim().strip_suffix('%').map_or((mean, 1.0), |it| (it, 100.0));
            let Value::Number(number) = Value::parse(number.trim())? else { return None };
            Some(Self { measure: measure.trim().to_owned(), mean: number.get() / scale })
        });
        goal.ok_or_else(|| Error::WrongGoal(typed.to_owned()))
    }
}

/// The range is cut into a few hundred round steps, which are numbered from its low end.
struct Search<'a> {
    plan: &'a Plan,
    project: &'a Project,
    progress: &'a Progress,
    metric: Metric,
    target: f64,
    range: [f64; 2],
    step: f64,
    tried: BTreeMap<i64, Vec<RunMetrics>>,
}

impl Plan {
    /// Searches between the least and the greatest value of the plan's one setting.
    pub fn solve(
        &self,
        goal: &Goal,
        project: &Project,
        progress: &Progress,
    ) -> Result<Solution, Error> {
        let [Variation { setting, values }] = &self.variations[..] else {
            return Err(Error::NoRange);
        };
        let numbers = values
            .iter()
            .filter_map(|it| if let Value::Number(it) = it { Some(it.get()) } else { None });
        let Stats { min, max, .. } =
            Stats::of(numbers).filter(|it| it.min < it.max).ok_or(Error::NoRange)?;
        let least_step =
            if setting.parse(project, &self.scenario, "0.5").is_err() { 1.0 } else { 0.0 };
        let step = 10_f64.powf(((max - min) / 50.0).log10().floor()).max(least_step);
        if !step.is_normal() {
            return Err(Error::NoRange);
        }

        let pack = adjutant_project::check(project, None).pack;
        let metrics = Metric::all(&ResolvedScenario::new(project, &self.scenario, &pack).0);
        let metric =
            metrics.iter().find(|it| it.column() == goal.measure).cloned().ok_or_else(|| {
                let fix = suggest(&goal.measure, metrics.iter().rev().map(Metric::column));
                Error::UnknownMeasure { name: goal.measure.clone(), fix }
            })?;
        if metric.is_rate && !(0.0..=1.0).contains(&goal.mean) {
            return Err(Error::ImpossibleShare(goal.measure.clone()));
        }
        let (target, range, tried) = (goal.mean, [min, max], BTreeMap::new());
        let mut search =
            Search { plan: self, project, progress, metric, target, range, step, tried };
        let last = ((max - min) / step).ceil() as i64;
        let mut results = search.play((0..=FIRST_PARTS).map(|part| part * last / FIRST_PARTS))?;
        let mut best = search.narrow()?;
        // What looks like a jump in the mean may be only the width of a step.
        for _ in 0..MAX_REFINEMENTS {
            if best.is_some_and(|it| !search.fits(it)) && search.step / 10.0 >= least_step {
                search.split_steps();
                best = search.narrow()?;
            }
        }
        let stretch = best.map(|it| search.stretch_around(it)).transpose()?.flatten();
        let best = best.map(|it| search.nearest_hit(it, stretch).unwrap_or(it));

        let values = search.tried.keys().map(|&it| search.value(it)).collect();
        results.plan.variations = vec![Variation { setting: setting.clone(), values }];
        results.runs = search.tried.values().cloned().collect();
        let findings = search.findings(&results, best, stretch);
        Ok(Solution { results, value: best.map(|it| search.value(it)), findings })
    }
}

impl Search<'_> {
    fn value(&self, position: i64) -> Value {
        Value::number(
            Real::tidy(self.range[0] + self.step * position as f64).get().min(self.range[1]),
        )
    }

    fn split_steps(&mut self) {
        let tried = std::mem::take(&mut self.tried).into_iter();
        self.tried = tried.map(|(position, runs)| (10 * position, runs)).collect();
        self.step /= 10.0;
    }

    fn play(&mut self, positions: impl IntoIterator<Item = i64>) -> Result<Results, Error> {
        let mut positions = Vec::from_iter(positions);
        positions.dedup();
        let mut plan = self.plan.clone();
        plan.variations[0].values = positions.iter().map(|&it| self.value(it)).collect();
        self.progress.next_round();
        let results = plan.run(self.project, self.progress)?;
        self.tried.extend(positions.into_iter().zip(results.runs.iter().cloned()));
        Ok(results)
    }

    fn stats(&self, position: i64) -> Option<Stats> {
        Stats::of(self.tried.get(&position)?.iter().filter_map(|run| run.get(&self.metric)))
    }

    /// Returns how far the mean is above the target.
    fn miss(&self, position: i64) -> Option<f64> {
        Some(self.stats(position)?.mean - self.target)
            .map(|it| if it.abs() < 1e-9 { 0.0 } else { it })
    }

    fn side(&self, position: i64) -> Option<Ordering> {
        self.miss(position)?.partial_cmp(&0.0)
    }

    /// Returns the best position, if the mean meets or crosses the target anywhere.
    fn narrow(&mut self) -> Result<Option<i64>, Error> {
        let known =
            Vec::from_iter(self.tried.keys().copied().filter(|&it| self.side(it).is_some()));
        let Some(&first) = known.first() else { return Ok(None) };
        let (mut before, mut start, mut gap) = (first, first, first..=first);
        if self.side(first) != Some(Ordering::Equal) {
            let crossing = known.windows(2).find(|it| self.side(it[0]) != self.side(it[1]));
            let Some(&[low, high]) = crossing else { return Ok(None) };
            ([before, start], gap) = (self.bisect([low, high])?, low..=high);
        }
        if self.side(start) != Some(Ordering::Equal) {
            let miss = |it: i64| self.miss(it).map_or(f64::MAX, f64::abs);
            // Elsewhere the mean may come near by chance, at a value that makes another game.
            let tried = [start, before].into_iter().chain(self.tried.range(gap).map(|it| *it.0));
            return Ok(tried.min_by(|&a, &b| miss(a).total_cmp(&miss(b))));
        }
        // Many values give the very mean, and the one in their middle is the safest.
        let later = Vec::from_iter(self.tried.range(start..).map(|(&it, _)| it));
        let end = match later.windows(2).find(|it| self.side(it[1]) != Some(Ordering::Equal)) {
            Some(&[low, high]) => self.bisect([low, high])?[0],
            _ => later[later.len() - 1],
        };
        let middle = start.midpoint(end);
        self.play([middle])?;
        Ok(Some(if self.side(middle) == Some(Ordering::Equal) { middle } else { start }))
    }

    /// Returns the two neighbors between which the mean leaves the side that it is on at `low`.
    fn bisect(&mut self, [mut low, mut high]: [i64; 2]) -> Result<[i64; 2], Error> {
        while high - low > 1 {
            let middle = low.midpoint(high);
            self.play([middle])?;
            if self.side(middle) == self.side(low) { low = middle } else { high = middle }
        }
        Ok([low, high])
    }

    /// Returns whether a position has been played, and the target is within its 95% interval.
    fn fits(&self, position: i64) -> bool {
        let interval = self.stats(position).and_then(|it| it.interval(self.metric.is_rate));
        self.side(position) == Some(Ordering::Equal)
            || interval.is_some_and(|[low, high]| (low..=high).contains(&self.target))
    }

    /// Returns the ends of the stretch of positions around `best` that fit. It plays them, so that
    /// it vouches for no value that lies between one that fits and one that does not.
    fn stretch_around(&mut self, best: i64) -> Result<Option<[i64; 2]>, Error> {
        if !self.fits(best) {
            return Ok(None);
        }
        let below = Vec::from_iter(self.tried.range(..best).rev().map(|(&it, _)| it));
        let above = Vec::from_iter(self.tried.range(best + 1..).map(|(&it, _)| it));
        Ok(Some([self.last_that_fits(best, &below)?, self.last_that_fits(best, &above)?]))
    }

    /// Returns the position nearest to `best` that gives the very mean, since playing the ends of
    /// the stretch may have found one.
    fn nearest_hit(&self, best: i64, stretch: Option<[i64; 2]>) -> Option<i64> {
        let [low, high] = stretch?;
        let tried = self.tried.range(low..=high).map(|(&it, _)| it);
        tried
            .filter(|&it| self.side(it) == Some(Ordering::Equal))
            .min_by_key(|it| it.abs_diff(best))
    }

    /// `further` has the positions that have been played on one side, nearest first.
    fn last_that_fits(&mut self, from: i64, further: &[i64]) -> Result<i64, Error> {
        let count = further.iter().take_while(|&&it| self.fits(it)).count();
        let mut inside = further[..count].last().copied().unwrap_or(from);
        let Some(mut outside) = further.get(count).copied() else { return Ok(inside) };
        while inside.abs_diff(outside) > 1 {
            let middle = inside.midpoint(outside);
            self.play([middle])?;
            if self.fits(middle) { inside = middle } else { outside = middle }
        }
        Ok(inside)
    }

    fn findings(
        &self,
        results: &Results,
        best: Option<i64>,
        stretch: Option<[i64; 2]>,
    ) -> Vec<String> {
        let (name, rows) = (self.metric.column(), results.rows(&self.metric));
        let wanted = if self.metric.is_rate {
            rows[0].format(self.target)
        } else {
            Real::new(self.target).to_string()
        };
        let Some(best) = best else {
            let [low, high] = self.range.map(Value::number);
            let means = Stats::of(rows.iter().filter_map(|row| Some(row.stats?.mean)));
            let seen = means.map(|it| [it.min, it.max].map(|it| rows[0].format(it)));
            let seen = seen.map_or("No run has a value for it.".to_owned(), |[least, most]| {
                format!("It goes from {least} to {most}.")
            });
            return vec![
                format!("No value from {low} to {high} gives \"{name}\" a mean of {wanted}."),
                seen,
            ];
        };
        let mean = rows[self.tried.range(..best).count()].describe_mean();
        let is_exact = stretch.is_some_and(|[low, high]| {
            self.tried.range(low..=high).all(|(&it, _)| self.side(it) == Some(Ordering::Equal))
        });
        let certainty = match stretch.map(|ends| ends.map(|it| self.value(it))) {
            Some([low, high]) if low != high && is_exact => {
                format!("Values from {low} to {high} give {wanted}, as far as they were played.")
            }
            Some([low, high]) if low != high => format!(
                "Values from {low} to {high} could give {wanted}: it is within the 95% interval of each that was played. More seeds narrow that."
            ),
            Some(_) => {
                format!(
                    "Of the values played nearby, only it has {wanted} within its 95% interval."
                )
            }
            None => format!(
                "The mean jumps past {wanted} there, within a step of {}.",
                Real::tidy(self.step)
            ),
        };
        let mut findings =
            vec![format!("At {}, \"{name}\" is {mean}.", self.value(best)), certainty];
        if self.tried[&best].iter().any(|run| run.is_cut_short) {
            findings.push("At that value, the time ran out while units were still on their way. Make the scenario longer, and solve again.".to_owned());
        }
        let [low, high] = stretch.unwrap_or([best; 2]);
        let apart = self.tried.keys().filter(|&&it| !(low..=high).contains(&it) && self.fits(it));
        findings.extend(apart.max_by_key(|it| it.abs_diff(best)).map(|&other| {
            format!("Apart from that, {} could give {wanted} too.", self.value(other))
        }));
        findings
    }
}
