//! Tables for a terminal. A page shows the same tables.

use serde_json::{Value, json};

use crate::prose::{printable, wrap};

const GAP: &str = "  ";

pub struct Table {
    head: Vec<&'static str>,
    /// By column. Numbers stand to the right.
    numeric: Vec<bool>,
    /// The last cell of a row is wrapped, and spans any columns that the row lacks.
    pub rows: Vec<Vec<String>>,
}

/// The head of a column.
#[derive(Clone, Copy)]
pub enum Column {
    Words(&'static str),
    Numbers(&'static str),
}

impl Table {
    pub fn new(columns: &[Column], rows: impl IntoIterator<Item = Vec<String>>) -> Self {
        let head = columns.iter().map(|&(Column::Words(name) | Column::Numbers(name))| name).collect();
        let numeric = columns.iter().map(|column| matches!(column, Column::Numbers(_))).collect();
        Self { head, numeric, rows: rows.into_iter().collect() }
    }

    pub fn json(&self) -> Value {
        json!({ "head": self.head, "numeric": self.numeric, "rows": self.rows })
    }

    pub fn text(&self) -> String {
        let head = self.head.iter().map(|name| name.to_string()).collect();
        let rows: Vec<&Vec<String>> = [&head].into_iter().chain(&self.rows).collect();
        let spans_rest = |row: &[String], column: usize| {
            column + 1 == row.len() && (row.len() < self.head.len() || !self.numeric[column])
        };
        let width = |column| {
            let cells = rows.iter().filter(|row| !spans_rest(row, column)).filter_map(|row| row.get(column));
            cells.map(|cell| printable(cell).chars().count()).max().unwrap_or(0)
        };
        let widths: Vec<usize> = (0..self.head.len()).map(width).collect();
        let line = |row: &&Vec<String>| {
            let mut line = String::new();
            for (column, (cell, &width)) in row.iter().zip(&widths).enumerate() {
                line += GAP;
                line += &match self.numeric[column] {
                    _ if spans_rest(row, column) => wrap(cell, line.chars().count()),
                    true => format!("{cell:>width$}"),
                    false => format!("{:<width$}", printable(cell)),
                };
            }
            line.trim_end().to_owned() + "\n"
        };
        rows.iter().map(line).collect()
    }
}
