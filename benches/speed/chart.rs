//! A bar chart of steady-state times, as multiples of C2's.

const LABEL_WIDTH: f64 = 150.0;
const PLOT_WIDTH: f64 = 520.0;
const WIDTH: f64 = LABEL_WIDTH + PLOT_WIDTH + 50.0;
const TOP: f64 = 64.0;
const BAR: f64 = 12.0;
const ROW: f64 = 2.0 * BAR + 12.0;
/// Longer bars are cut off here; their labels still tell their length.
const LONGEST: f64 = 4.0;

const STYLE: &str = "\
text { font: 12px system-ui, sans-serif; fill: #24292f } line { stroke: #57606a; stroke-dasharray: 3 3 }
.ours { fill: #0969da } .c1 { fill: #afb8c1 } .ground { fill: #ffffff }
@media (prefers-color-scheme: dark) {
text { fill: #e6edf3 } line { stroke: #9198a1 } .ours { fill: #4493f8 } .c1 { fill: #545d68 } .ground { fill: #0d1117 } }";

/// Draws each program's times on dexlift, C2 and C1.
pub fn draw(rows: &[(&str, [f64; 3])]) -> String {
    let longest = rows.iter().map(|(_, [ours, c2, c1])| ours.max(*c1) / c2).fold(1.0, f64::max).min(LONGEST);
    let length = |ratio: f64| ratio.min(longest) / longest * PLOT_WIDTH;
    let height = TOP + rows.len() as f64 * ROW;
    let baseline = LABEL_WIDTH + length(1.0);

    let mut svg = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" role="img">"#),
        format!("<style>{STYLE}</style>"),
        rectangle("ground", 0.0, 0.0, WIDTH, height),
        text(LABEL_WIDTH, 18.0, "start", "Steady-state time, as a multiple of C2's. Shorter is faster."),
        format!(r#"<line x1="{baseline:.1}" x2="{baseline:.1}" y1="{}" y2="{height}"/>"#, TOP - 4.0),
        text(baseline, TOP - 8.0, "middle", "C2"),
    ];
    for (x, class, name) in [(LABEL_WIDTH, "ours", "dexlift"), (LABEL_WIDTH + 80.0, "c1", "HotSpot's C1")] {
        svg.extend([rectangle(class, x, 27.0, BAR, BAR), text(x + BAR + 4.0, 37.0, "start", name)]);
    }
    for (index, (name, [ours, c2, c1])) in rows.iter().enumerate() {
        let top = TOP + index as f64 * ROW;
        svg.push(text(LABEL_WIDTH - 8.0, top + BAR + 4.0, "end", name));
        for (y, class, ratio) in [(top, "ours", ours / c2), (top + BAR + 1.0, "c1", c1 / c2)] {
            if ratio.is_finite() {
                svg.push(rectangle(class, LABEL_WIDTH, y, length(ratio), BAR));
                svg.push(text(LABEL_WIDTH + length(ratio) + 4.0, y + BAR - 2.0, "start", &format!("{ratio:.2}")));
            }
        }
    }
    svg.join("\n") + "\n</svg>\n"
}

fn rectangle(class: &str, x: f64, y: f64, width: f64, height: f64) -> String {
    format!(r#"<rect class="{class}" x="{x}" y="{y}" width="{width:.1}" height="{height}"/>"#)
}

fn text(x: f64, y: f64, anchor: &str, words: &str) -> String {
    let words = words.replace('&', "&amp;").replace('<', "&lt;");
    format!(r#"<text x="{x:.1}" y="{y}" text-anchor="{anchor}">{words}</text>"#)
}
