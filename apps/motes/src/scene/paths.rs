//! Paths in a scene file, as people on Windows write them.

/// Turns the backslashes of paths into slashes.
pub fn with_slashes(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    let mut rest = text;
    while let Some(start) = rest.find('"') {
        let (before, after) = rest.split_at(start + 1);
        result.push_str(before);
        rest = after;
        let key = before[..start].trim_end().strip_suffix('=').map(str::trim_end);
        if key.is_some_and(|key| key.ends_with("file")) {
            // TOML would read the `\n` of "data\new.csv" as a line break.
            let (path, after) = rest.split_at(rest.find(['"', '\n']).unwrap_or(rest.len()));
            let path = path.replace("\\\\", "/");
            for (offset, letter) in path.char_indices() {
                let separator = letter == '\\' && !is_unicode_escape(&path[offset + 1..]);
                result.push(if separator { '/' } else { letter });
            }
            rest = after;
        }
    }
    result + rest
}

fn is_unicode_escape(text: &str) -> bool {
    let digits = text.strip_prefix('u').and_then(|digits| digits.get(..4));
    digits.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
}
