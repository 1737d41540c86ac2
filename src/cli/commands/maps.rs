//! `gridway maps`: a table of the stored maps.

use serde_json::Value;

use super::remote::{Remote, escaped};

const HEADINGS: [&str; 5] = ["ID", "SIZE", "GRID", "BLOCKED", "EXPIRES"];

pub fn list() -> Result<String, String> {
    let (server, mut rows) = (Remote::from_variables(), vec![HEADINGS.map(String::from)]);
    let mut page = server.get_json("/maps?limit=1000")?;
    loop {
        rows.extend(page["maps"].as_array().into_iter().flatten().map(row));
        let Some(next) = page["next"].as_str() else { break };
        page = server.get_json(&format!("/maps?limit=1000&after={}", escaped(next)))?;
    }
    if rows.len() == 1 {
        return Ok("There are no maps yet. `gridway upload FILE` stores one.".into());
    }
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; 5] = std::array::from_fn(width);
    let line = |row: &[String; 5]| {
        let padded: Vec<String> = row.iter().zip(widths).map(|(text, width)| format!("{text:width$}")).collect();
        padded.join("  ").trim_end().to_owned()
    };
    Ok(rows.iter().map(line).collect::<Vec<_>>().join("\n"))
}

fn row(info: &Value) -> [String; 5] {
    let text = |field: &str, otherwise: &str| info[field].as_str().unwrap_or(otherwise).to_owned();
    let wrap = info["wrap"].as_str().map(|wrap| format!(", wraps in {wrap}")).unwrap_or_default();
    let size = format!("{} × {}", info["width"], info["height"]);
    [text("id", ""), size, text("topology", "") + &wrap, info["blocked_cells"].to_string(), text("expires_at", "never")]
}
