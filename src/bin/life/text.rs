//! Text for people.

/// Text from a user or a file, with its control characters spelled out.
pub fn printable(text: &str) -> String {
    // XML, and so an SVG, may not hold the last two at all.
    let is_unprintable = |c: char| c.is_control() || c == '\u{fffe}' || c == '\u{ffff}';
    text.chars().map(|c| if is_unprintable(c) { c.escape_default().to_string() } else { c.to_string() }).collect()
}

/// A whole number with commas between its thousands.
pub fn grouped(number: u128) -> String {
    if number < 1000 { number.to_string() } else { format!("{},{:03}", grouped(number / 1000), number % 1000) }
}

/// A number in a few characters, for where there is little room.
pub fn brief(number: f64) -> String {
    if number.abs() < 1e7 {
        format!("{}{}", if number < 0.0 { "-" } else { "" }, grouped(number.abs().round() as u128))
    } else {
        format!("{number:.2e}")
    }
}

/// A large number with a power of ten that is a multiple of three, such as `47.2e12`.
pub fn engineering(number: f64) -> String {
    let exponent = number.log10() as i32 / 3 * 3;
    format!("{:.1}e{exponent}", number / 10f64.powi(exponent))
}
