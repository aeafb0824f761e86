//! Statistics over the seeds.

/// Summary statistics of a sample.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Spread {
    pub count: usize,
    pub mean: f64,
    /// The sample standard deviation. A single number has none.
    pub deviation: Option<f64>,
    pub least: f64,
    /// The lower quartile, the median and the upper quartile.
    pub quartiles: [f64; 3],
    pub most: f64,
}

impl Spread {
    pub fn of(numbers: impl IntoIterator<Item = f64>) -> Option<Self> {
        let mut sorted: Vec<f64> = numbers.into_iter().collect();
        sorted.sort_by(f64::total_cmp);
        let (count, least, most) = (sorted.len(), *sorted.first()?, *sorted.last()?);
        // Summing offsets from the minimum gives equal numbers an exact mean and zero deviation.
        let mean = least + sorted.iter().map(|number| number - least).sum::<f64>() / count as f64;
        let squares: f64 = sorted.iter().map(|number| (number - mean) * (number - mean)).sum();
        let deviation = (count > 1).then(|| (squares / (count - 1) as f64).sqrt());
        let quartiles = [0.25, 0.5, 0.75].map(|share| {
            let place = share * (count - 1) as f64;
            let (below, above) = (sorted[place as usize], sorted[place.ceil() as usize]);
            below + (above - below) * place.fract()
        });
        Some(Self { count, mean, deviation, least, quartiles, most })
    }

    /// Returns half the width of the 95% confidence interval of the mean.
    pub fn margin(&self) -> Option<f64> {
        Some(self.deviation? * student(self.count - 1) / (self.count as f64).sqrt())
    }
}

/// Returns the 97.5th percentile of Student's t, for one or more degrees of freedom.
fn student(freedom: usize) -> f64 {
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
    fn a_spread_is_as_a_spreadsheet_has_it() {
        let spread = Spread::of([9.0, 2.0, 4.0, 4.0, 5.0, 4.0, 7.0, 5.0]).unwrap();
        assert_eq!((spread.mean, spread.least, spread.most), (5.0, 2.0, 9.0));
        assert_eq!(spread.quartiles, [4.0, 4.5, 5.5]);
        assert!((spread.deviation.unwrap() - 2.138).abs() < 1e-3);
        assert!((spread.margin().unwrap() - 1.788).abs() < 1e-3);

        assert_eq!(Spread::of([]), None);
        assert_eq!(Spread::of([0.1]).unwrap().margin(), None);
        assert_eq!(Spread::of([0.1; 7]).unwrap().margin(), Some(0.0));
    }

    #[test]
    fn the_series_agrees_with_the_tables() {
        for (freedom, listed) in [(10, 2.228), (19, 2.093), (30, 2.042), (120, 1.980)] {
            assert!((student(freedom) - listed).abs() < 1e-3, "{freedom}");
        }
    }
}
