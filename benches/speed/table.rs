//! Markdown tables.

use std::fmt;

use crate::samples::{Samples, geometric_mean};

/// What stands in a cell that could not be measured.
const MISSING: &str = "n/a";

pub enum Cell {
    Text(String),
    /// A ratio. Its column gets a geometric mean for each group of rows.
    Ratio(f64),
}

impl Cell {
    pub fn number(value: f64, decimals: usize) -> Self {
        Self::Text(if value.is_finite() { format!("{value:.decimals$}") } else { MISSING.to_owned() })
    }

    /// The median in some unit, with its spread.
    pub fn samples(samples: &Samples, unit: f64) -> Self {
        let spread = samples.spread().map(|spread| format!(" ±{:.0}%", spread * 100.0)).unwrap_or_default();
        Self::Text(Self::number(samples.median() / unit, 1).text() + &spread)
    }

    pub fn ratio(ours: &Samples, theirs: &Samples) -> Self {
        Self::Ratio(ours.median() / theirs.median())
    }

    fn text(&self) -> String {
        match self {
            Self::Text(text) => text.clone(),
            Self::Ratio(ratio) => Self::number(*ratio, 2).text(),
        }
    }
}

struct Row {
    group: &'static str,
    name: String,
    cells: Vec<Cell>,
}

pub struct Table {
    title: String,
    heads: Vec<String>,
    rows: Vec<Row>,
}

impl Table {
    /// `heads` are the column headings, starting with that of the rows' names.
    pub fn new(title: &str, heads: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self { title: title.to_owned(), heads: heads.into_iter().map(Into::into).collect(), rows: Vec::new() }
    }

    /// Adds a row. Those of a group must follow each other; the empty group has no mean.
    pub fn add(&mut self, group: &'static str, name: &str, cells: impl IntoIterator<Item = Cell>) {
        self.rows.push(Row { group, name: name.to_owned(), cells: cells.into_iter().collect() });
    }

    fn lines(&self) -> Vec<Vec<String>> {
        let mut lines = vec![self.heads.clone()];
        for group in self.rows.chunk_by(|a, b| a.group == b.group) {
            lines.extend(
                group
                    .iter()
                    .map(|row| [row.name.clone()].into_iter().chain(row.cells.iter().map(Cell::text)).collect()),
            );
            if group.len() > 1 && !group[0].group.is_empty() {
                let means = (0..self.heads.len() - 1).map(|column| mean(group, column).unwrap_or_default());
                lines.push([format!("**geomean, {}**", group[0].group)].into_iter().chain(means).collect());
            }
        }
        lines
    }
}

fn mean(rows: &[Row], column: usize) -> Option<String> {
    let ratio = |row: &Row| if let Cell::Ratio(ratio) = row.cells[column] { Some(ratio) } else { None };
    let ratios: Vec<f64> = rows.iter().map(ratio).collect::<Option<_>>()?;
    Some(format!("**{}**", Cell::Ratio(geometric_mean(&ratios)).text()))
}

impl fmt::Display for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut lines = self.lines();
        let width = |column: usize| lines.iter().map(|line| line[column].chars().count()).fold(3, usize::max);
        let widths: Vec<usize> = (0..self.heads.len()).map(width).collect();
        let rule = |(column, &width): (usize, &usize)| "-".repeat(width - 1) + if column == 0 { "-" } else { ":" };
        lines.insert(1, widths.iter().enumerate().map(rule).collect());

        writeln!(f, "### {}\n", self.title)?;
        for line in lines {
            write!(f, "| {:<1$} |", line[0], widths[0])?;
            line.iter().zip(&widths).skip(1).try_for_each(|(text, &width)| write!(f, " {text:>width$} |"))?;
            writeln!(f)?;
        }
        writeln!(f)
    }
}
