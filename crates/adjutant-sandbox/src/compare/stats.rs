//! Statistics over the seeds.

/// Summary statistics of a sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stats {
    pub count: usize,
    pub mean: f64,
    /// The sample standard deviation. A single number has none.
    pub std_dev: Option<f64>,
    pub min: f64,
    /// The lower quartile, the median and the upper quartile.
    pub quartiles: [f64; 3],
    pub max: f64,
}

impl Stats {
    pub fn of(numbers: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = numbers.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let (count, min, max) = (sorted.len(), *sorted.first()?, *sorted.last()?);
        // Summing offsets from the minimum gives equal numbers an exact mean and zero deviation.
        let mean = min + sorted.iter().map(|number| number - min).sum::<f64>() / count as f64;
        let squares: f64 = sorted.iter().map(|number| (number - mean) * (number - mean)).sum();
        let std_dev = (count > 1).then(|| (squares / (count - 1) as f64).sqrt());
        let quartiles = [0.25, 0.5, 0.75].map(|share| {
            let place = share * (count - 1) as f64;
            let (below, above) = (sorted[place as usize], sorted[place.ceil() as usize]);
            below + (above - below) * place.fract()
        });
        Some(Self { count, mean, std_dev, min, quartiles, max })
    }

    /// Returns the 95% confidence interval of the mean. That of a rate is Wilson's, which stays
    /// within 0 and 1, and is not empty when every run agrees.
    pub fn interval(&self, is_rate: bool) -> Option<[f64; 2]> {
        const Z: f64 = 1.959_964;
        if !is_rate {
            return self.margin_of_error().map(|margin| [self.mean - margin, self.mean + margin]);
        }
        let (count, rate) = (self.count as f64, self.mean);
        let margin = Z * (rate * (1.0 - rate) * count + Z * Z / 4.0).sqrt();
        Some(
            [-margin, margin]
                .map(|it| ((rate * count + Z * Z / 2.0 + it) / (count + Z * Z)).clamp(0.0, 1.0)),
        )
    }

    /// Returns half the width of the 95% confidence interval of the mean.
    pub fn margin_of_error(&self) -> Option<f64> {
        Some(self.std_dev? * student_t_975(self.count - 1) / (self.count as f64).sqrt())
    }
}

/// Returns the 97.5th percentile of Student's t, for one or more degrees of freedom.
fn student_t_975(freedom: usize) -> f64 {
    const TABLE: [f64; 9] = [12.706, 4.303, 3.182, 2.776, 2.571, 2.447, 2.365, 2.306, 2.262];
    // Beyond the table, the Cornish-Fisher series is accurate to three decimals.
    let inverse = 1.0 / freedom as f64;
    let series = 1.959_964 + inverse * (2.372_272 + inverse * (2.8225 + inverse * 2.5558));
    TABLE.get(freedom - 1).copied().unwrap_or(series)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn stats_are_as_a_spreadsheet_has_them() {
        let stats = Stats::of([9.0, 2.0, 4.0, 4.0, 5.0, 4.0, 7.0, 5.0]).unwrap();
        assert_eq!((stats.mean, stats.min, stats.max), (5.0, 2.0, 9.0));
        assert_eq!(stats.quartiles, [4.0, 4.5, 5.5]);
        assert!((stats.std_dev.unwrap() - 2.138).abs() < 1e-3);
        assert!((stats.margin_of_error().unwrap() - 1.788).abs() < 1e-3);

        assert_eq!(Stats::of([]), None);
        assert_eq!(Stats::of([0.1]).unwrap().margin_of_error(), None);
        assert_eq!(Stats::of([0.1; 7]).unwrap().margin_of_error(), Some(0.0));
    }

    #[test]
    fn a_rate_has_wilsons_interval() {
        let wins = |count: u32| Stats::of((0..20).map(|run| f64::from(run < count))).unwrap();
        for (count, listed) in [(10, [0.299, 0.701]), (0, [0.0, 0.161])] {
            let interval = wins(count).interval(true).unwrap();
            assert!((0..2).all(|end| (interval[end] - listed[end]).abs() < 1e-3), "{interval:?}");
        }
    }

    #[test]
    fn the_series_agrees_with_the_tables() {
        for (freedom, listed) in [(10, 2.228), (19, 2.093), (30, 2.042), (120, 1.980)] {
            assert!((student_t_975(freedom) - listed).abs() < 1e-3, "{freedom}");
        }
    }
}
