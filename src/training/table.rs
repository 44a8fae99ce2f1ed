//! Results, printed as Markdown so that they go into the docs unchanged.

use std::fmt;

pub struct Table {
    title: String,
    header: Vec<String>,
    rows: Vec<(String, Vec<f32>)>,
}

impl Table {
    pub fn new(title: impl Into<String>, header: impl IntoIterator<Item = impl ToString>) -> Self {
        Self {
            title: title.into(),
            header: header.into_iter().map(|name| name.to_string()).collect(),
            rows: Vec::new(),
        }
    }

    /// NaN leaves a cell empty.
    pub fn row(&mut self, name: impl Into<String>, values: impl IntoIterator<Item = f32>) {
        self.rows.push((name.into(), values.into_iter().collect()));
    }
}

impl fmt::Display for Table {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(
            out,
            "**{}**\n\n| {} |\n|{}",
            self.title,
            self.header.join(" | "),
            "---|".repeat(self.header.len())
        )?;
        for (name, values) in &self.rows {
            let cells: Vec<String> = values
                .iter()
                .map(|value| if value.is_nan() { String::new() } else { format!("{value:.3}") })
                .collect();
            writeln!(out, "| {name} | {} |", cells.join(" | "))?;
        }
        Ok(())
    }
}
