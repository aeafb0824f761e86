//! Numbers as spreadsheets write them, with a decimal point or a decimal comma.

use adjutant_core::model::Real;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DecimalMark {
    Point,
    Comma,
}

#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
pub enum NumberError {
    #[error("is not a number")]
    NotANumber,
    /// It holds the readings with a decimal point and with a decimal comma.
    #[error("could mean {0} or {1}")]
    Ambiguous(Real, Real),
}

impl NumberError {
    pub fn fix(self) -> &'static str {
        match self {
            Self::NotANumber => "Write a plain number, or leave the cell empty",
            Self::Ambiguous(..) => "Write it with no thousands separator, or with one more decimal",
        }
    }
}

impl DecimalMark {
    /// Writes a number in full, and so that it cannot be taken for thousands.
    pub fn write(self, number: Real) -> String {
        let number = number.get() + 0.0;
        let is_plain = number == 0.0 || (1e-6..1e15).contains(&number.abs());
        let mut text = if is_plain { number.to_string() } else { format!("{number:E}") };
        if is_plain && text.contains('.') && Self::Comma.read(&text).is_some() {
            text.push('0');
        }
        if self == Self::Comma { text.replace('.', ",") } else { text }
    }

    fn read(self, cell: &str) -> Option<f64> {
        let (mark, other) = if self == Self::Point { ('.', ',') } else { (',', '.') };
        let cell = cell.trim().replace(['−', '–'], "-");
        let (cell, scale) =
            cell.strip_suffix('%').map_or((&*cell, 1.0), |it| (it.trim_end(), 100.0));
        let in_brackets = cell.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        let (digits, sign) = match in_brackets.or(cell.strip_prefix('-')) {
            Some(digits) => (digits, -1.0),
            None => (cell.strip_prefix('+').unwrap_or(cell), 1.0),
        };
        let (whole, rest) = digits.split_at(digits.find([mark, 'e', 'E']).unwrap_or(digits.len()));
        let is_separator = |it: char| it == other || it.is_whitespace() || "'’".contains(it);
        let groups: Vec<&str> = whole.split(is_separator).collect();
        let is_grouped = |first: &str, later: &[&str]| {
            (1..=3).contains(&first.len())
                && !first.starts_with('0')
                && later.iter().all(|group| group.len() == 3)
        };
        let is_valid = whole.chars().all(|it| it.is_ascii_digit() || is_separator(it))
            && (groups.len() == 1 || is_grouped(groups[0], &groups[1..]));
        let number: f64 =
            format!("{}{}", groups.concat(), rest.replacen(mark, ".", 1)).parse().ok()?;
        (is_valid && number.is_finite()).then_some(sign * number / scale)
    }
}

/// Reads the cells of one file or one paste. Cells such as 2,5 tell what 1,250 means there.
#[derive(Clone, Copy, Debug)]
pub struct NumberReader {
    mark: Option<DecimalMark>,
    /// Whether 1.250 has a decimal point when no cell tells, as in a file with commas between cells.
    assumes_point: bool,
}

impl NumberReader {
    pub fn new<'a>(cells: impl Iterator<Item = &'a str>, assumes_point: bool) -> Self {
        let telling = cells.filter(|cell| cell.contains(['.', ',']));
        let mut marks = telling.filter_map(|cell| match readings(cell) {
            [Some(_), None] => Some(DecimalMark::Point),
            [None, Some(_)] => Some(DecimalMark::Comma),
            _ => None,
        });
        let first = marks.next();
        let is_agreed = marks.all(|mark| Some(mark) == first);
        Self { mark: first.filter(|_| is_agreed), assumes_point: assumes_point && is_agreed }
    }

    /// A cell that is `current` as far as a spreadsheet's 15 digits go gives exactly that.
    pub fn read(self, cell: &str, current: Option<Real>) -> Result<Real, NumberError> {
        let same_as =
            |number: f64| current.filter(|it| (it.get() - number).abs() <= number.abs() * 1e-14);
        let number = match (readings(cell), self.mark) {
            ([None, None], _) => return Err(NumberError::NotANumber),
            ([Some(number), None] | [None, Some(number)], _) => number,
            ([Some(point), Some(comma)], _) if point == comma => point,
            ([Some(point), _], Some(DecimalMark::Point)) => point,
            ([_, Some(comma)], Some(DecimalMark::Comma)) => comma,
            ([Some(point), Some(comma)], None) => match same_as(point).or(same_as(comma)) {
                Some(current) => current.get(),
                None if self.assumes_point && cell.contains('.') => point,
                None => return Err(NumberError::Ambiguous(Real::new(point), Real::new(comma))),
            },
        };
        Ok(same_as(number).unwrap_or(Real::new(number + 0.0)))
    }
}

fn readings(cell: &str) -> [Option<f64>; 2] {
    [DecimalMark::Point, DecimalMark::Comma].map(|mark| mark.read(cell))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(cell: &str, others: &[&str]) -> Result<f64, NumberError> {
        let reader = NumberReader::new(others.iter().copied().chain([cell]), false);
        reader.read(cell, None).map(Real::get)
    }

    #[test]
    fn each_spelling_gives_its_number() {
        let spellings = [
            ("2,5", 2.5),
            ("0,125", 0.125),
            ("1.234,5", 1234.5),
            ("1,234.5", 1234.5),
            ("1\u{202f}234", 1234.0),
            ("1'234.5", 1234.5),
            ("1,234,567", 1_234_567.0),
            ("−3", -3.0),
            ("(3)", -3.0),
            ("50 %", 0.5),
            ("1,5E+03", 1500.0),
            (".5", 0.5),
        ];
        for (cell, number) in spellings {
            assert_eq!(read(cell, &[]), Ok(number), "{cell}");
        }
        for cell in
            ["", "-", "1.2.3", "1,23,4", "01.May", "#REF!", "inf", "1e999", "--1", "12 gold"]
        {
            assert_eq!(read(cell, &[]), Err(NumberError::NotANumber), "{cell}");
        }
    }

    #[test]
    fn other_cells_settle_an_ambiguous_one_and_nothing_else_does() {
        assert_eq!((read("1,250", &["2,5"]), read("1,250", &["2.5"])), (Ok(1.25), Ok(1250.0)));
        let ambiguous = Err(NumberError::Ambiguous(Real::new(1250.0), Real::new(1.25)));
        assert_eq!((read("1,250", &["7"]), read("1,250", &["2,5", "2.5"])), (ambiguous, ambiguous));
    }

    #[test]
    fn what_is_written_is_read_back_with_no_other_cell() {
        for number in [1.125, -12.375, 0.1 + 0.2, 1e300, 1e-9, 1000.0, 0.0] {
            for mark in [DecimalMark::Point, DecimalMark::Comma] {
                assert_eq!(read(&mark.write(Real::new(number)), &[]), Ok(number));
            }
        }
    }
}
