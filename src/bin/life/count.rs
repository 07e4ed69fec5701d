//! Numbers of generations, as people write them.

/// Reads `1000`, `1_000`, `1e6`, `2.5e6` or `2^40`, exactly.
pub fn parse(text: &str) -> Result<u128, &'static str> {
    const SYNTAX: &str = "write a whole number, such as 1000, 1e6 or 2^40";
    const TOO_LARGE: &str = "the most that can be counted is 2^128 - 1";
    let whole = |digits: &str| {
        let plain = !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit());
        if plain { digits.parse::<u128>().map_err(|_| TOO_LARGE) } else { Err(SYNTAX) }
    };
    let power = |base: u128, exponent: u128| base.checked_pow(exponent.try_into().ok()?);

    let text = text.replace('_', "");
    if let Some((base, exponent)) = text.split_once('^') {
        return power(whole(base)?, whole(exponent)?).ok_or(TOO_LARGE);
    }
    let Some((mantissa, exponent)) = text.split_once(['e', 'E']) else { return whole(&text) };
    let (units, decimals) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let decimals = decimals.trim_end_matches('0');
    let zeros = whole(exponent.trim_start_matches('+'))?.checked_sub(decimals.len() as u128).ok_or(SYNTAX)?;
    let digits = whole(&format!("{units}{decimals}"))?;
    power(10, zeros).and_then(|scale| scale.checked_mul(digits)).ok_or(TOO_LARGE)
}

pub fn parse_positive(text: &str) -> Result<u128, &'static str> {
    Some(parse(text)?).filter(|&count| count > 0).ok_or("it must be at least 1")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn counts_are_exact_or_refused() {
        for (text, count) in [
            ("0", 0),
            ("1_000", 1000),
            ("1e6", 1_000_000),
            ("2.50E+3", 2500),
            ("2^40", 1 << 40),
            ("1e30", 10u128.pow(30)),
        ] {
            assert_eq!(parse(text), Ok(count), "{text}");
        }
        for text in ["", "-1", "1.5", "1.25e1", "1e-3", "e5", "2^128", "1e39", "2^99999999999", "ten"] {
            assert!(parse(text).is_err(), "{text}");
        }
    }
}
