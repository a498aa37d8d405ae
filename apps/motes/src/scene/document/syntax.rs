//! Plain words for the usual slips in TOML, whose parser speaks of mantissas and literal strings.

/// The likely cause of an error that the parser found at the byte `at`, and described with `message`.
pub fn explain(text: &str, at: usize, message: &str) -> Option<String> {
    let (before, after) = text.split_at_checked(at)?;
    lookalike(after).or_else(|| slip(before, after, message).map(String::from))
}

fn slip(before: &str, after: &str, message: &str) -> Option<&'static str> {
    let line = before.rsplit('\n').next()?;
    if message.contains("duplicate key") {
        let header = line.trim() == "[";
        return header.then_some("this table comes twice; entries of a list take [[double brackets]]");
    }
    if line.matches('"').count() % 2 == 1 {
        return None;
    }
    let start = &line[line.rfind(['=', '[', ','])? + 1..];
    let end = after.split([',', ']', '}', '#', '\n']).next()?;
    let whole = format!("{start}{end}");
    let value = whole.trim().trim_start_matches(['-', '+']);
    let digit_first = |text: &str| text.starts_with(|c: char| c.is_ascii_digit());
    if value.starts_with('(') {
        Some("a list takes square brackets, as in [1, 2]")
    } else if digit_first(value) && value.contains(['*', '/', '^', '×']) {
        Some("it does no arithmetic; write the number itself, such as 0.0167 or 6.67e-11")
    } else if value.parse::<f64>().is_ok() && (value.starts_with('.') || value.ends_with('.')) {
        Some("a number needs a digit on each side of its point")
    } else if digit_first(value) && after.strip_prefix(',').is_some_and(digit_first) {
        Some("a number takes a decimal point, and no commas")
    } else if value.starts_with(char::is_alphabetic) && message.contains("must be quoted") {
        Some("a word needs quotation marks round it")
    } else {
        None
    }
}

/// Names a character, on the rest of this line and outside any comment, that only looks like what TOML wants.
/// Web pages and word processors put them in.
fn lookalike(text: &str) -> Option<String> {
    text.chars().take_while(|&c| c != '\n' && c != '#').find_map(|c| {
        let (name, cure) = match c {
            '\u{A0}' | '\u{2007}' | '\u{202F}' => ("a no-break space", "type an ordinary space in its place"),
            '\u{200B}'..='\u{200D}' | '\u{2060}' | '\u{FEFF}' => ("an invisible character", "delete it"),
            '\u{2018}'..='\u{201F}' => ("a curly quotation mark", "type \" in its place"),
            '\u{2010}'..='\u{2015}' | '\u{2212}' => ("a dash", "type - in its place"),
            _ if c.is_whitespace() && !c.is_ascii() => {
                ("a special space", "type an ordinary one in its place")
            }
            _ => return None,
        };
        Some(format!("it has {name} (U+{:04X}); {cure}", u32::from(c)))
    })
}
