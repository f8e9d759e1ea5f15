//! The results, as a Markdown table and a chart.

use std::collections::BTreeMap;
use std::fmt;

use crate::engine::{Engine, Figures};

pub const HEADING: &str = "| Program | tsir | Node | Bun | C | Ratio |\n|---|---|---|---|---|---|";
const RIVALS: &[Engine] = &[Engine::Node, Engine::Bun];

pub struct Row {
    pub name: String,
    pub figures: BTreeMap<Engine, Figures>,
}

impl Row {
    /// tsir's figure over the best of some others', if any of them ran.
    fn ratio(&self, others: &[Engine], figure: fn(&Figures) -> f64) -> Option<f64> {
        let best = others.iter().filter_map(|other| self.figures.get(other)).map(figure).reduce(f64::min)?;
        Some(figure(self.figures.get(&Engine::Tsir)?) / best)
    }

    fn speed(&self) -> f64 {
        [RIVALS, &[Engine::C]].into_iter().find_map(|others| self.ratio(others, |it| it.seconds)).unwrap_or(f64::NAN)
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "| `{}` |", self.name)?;
        for engine in Engine::ALL {
            match self.figures.get(&engine) {
                Some(Figures { seconds, megabytes }) => write!(f, " {seconds:.2} s, {megabytes:.0} MB |")?,
                None => write!(f, " |")?,
            }
        }
        write!(f, " {:.2} |", self.speed())
    }
}

pub fn means(rows: &[Row]) -> String {
    let mean = |name: &str, others, figure| {
        let logs: Vec<f64> = rows.iter().filter_map(|row| row.ratio(others, figure)).map(f64::ln).collect();
        (!logs.is_empty()).then(|| format!("{name} {:.2}", (logs.iter().sum::<f64>() / logs.len() as f64).exp()))
    };
    let means = [
        mean("time", RIVALS, |it| it.seconds),
        mean("memory", RIVALS, |it| it.megabytes),
        mean("time against C", &[Engine::C], |it| it.seconds),
    ];
    format!("Geometric means: {}.", means.into_iter().flatten().collect::<Vec<_>>().join(", "))
}

/// A bar for each ratio, best first, and a line at 1.
pub fn chart(rows: &[Row]) -> String {
    const LEFT: f64 = 140.0;
    const WIDEST: f64 = 440.0;
    const PITCH: usize = 20;
    let mut rows: Vec<_> = rows.iter().map(|row| (row.speed(), row.name.replace(['&', '<'], "_"))).collect();
    rows.sort_by(|left, right| left.0.total_cmp(&right.0));
    let scale = WIDEST / rows.last().map_or(1.0, |worst| worst.0.max(1.0));
    let (level, height) = (LEFT + scale, (rows.len() + 2) * PITCH);
    let mut svg = vec![
        format!(
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="640" height="{height}" font-family="sans-serif" font-size="12">"#
        ),
        r#"<rect width="100%" height="100%" fill="white"/>"#.into(),
        format!(r#"<text x="{LEFT}" y="16">tsir's time over the faster of Node and Bun: shorter is better</text>"#),
        format!(r#"<path d="M{level:.0} 24V{height}" stroke="silver"/>"#),
    ];
    for (at, (ratio, name)) in rows.iter().enumerate() {
        let (width, colour) = (ratio * scale, if *ratio > 1.0 { "peru" } else { "steelblue" });
        svg.extend([
            format!(r#"<g transform="translate({LEFT} {})">"#, at * PITCH + 30),
            format!(r#"  <text x="-6" y="11" text-anchor="end">{name}</text>"#),
            format!(r#"  <rect width="{width:.0}" height="14" fill="{colour}"/>"#),
            format!(r#"  <text x="{:.0}" y="11">{ratio:.2}</text>"#, width + 4.0),
            "</g>".into(),
        ]);
    }
    svg.join("\n") + "\n</svg>\n"
}
