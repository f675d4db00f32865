//! The patterns that pick among variants: plain codes, `*` wildcards, and regular expressions after `@`.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use fancy_regex::{Regex, RegexBuilder};
use wildmatch::WildMatchPattern;

/// The game has no wildcard for one letter, so that role goes to a letter that no lower-case pattern has.
type Wildcard = WildMatchPattern<'*', 'A'>;

/// Compiles each regular expression once, when it is first needed.
#[derive(Default)]
pub struct Regexes(Mutex<HashMap<String, Option<Regex>>>);

impl Regexes {
    fn matches(&self, expression: &str, code: &str) -> bool {
        let mut known = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        // The game adds no group, so `@a|b` is "starts with a, or ends with b".
        let compile = || {
            RegexBuilder::new(&format!("^{expression}$"))
                .backtrack_limit(10_000)
                .delegate_size_limit(1 << 20)
                .build()
                .ok()
        };
        let regex = known.entry(expression.to_owned()).or_insert_with(compile);
        regex.as_ref().is_some_and(|regex| regex.is_match(code).unwrap_or(false))
    }
}

#[derive(Clone)]
enum Pattern {
    Wildcard(Wildcard),
    Regex(String),
}

/// A list of patterns, each with its place in the list.
#[derive(Clone, Default)]
pub struct Patterns {
    /// In lower case. They are looked up, because a list may have one for each variant.
    codes: HashMap<String, usize>,
    others: Vec<(usize, Pattern)>,
}

impl Patterns {
    pub fn of(list: impl Iterator<Item = impl AsRef<str>>) -> Self {
        let mut patterns = Self::default();
        for (at, text) in list.enumerate() {
            let text = text.as_ref();
            if let Some(expression) = text.strip_prefix('@') {
                patterns.others.push((at, Pattern::Regex(expression.to_owned())));
            } else if text.contains('*') {
                patterns.others.push((at, Pattern::Wildcard(Wildcard::new(&text.to_lowercase()))));
            } else if !text.is_empty() {
                patterns.codes.entry(text.to_lowercase()).or_insert(at);
            }
        }
        patterns
    }

    pub fn first_match(&self, code: &str, regexes: &Regexes) -> Option<usize> {
        let lower = code.to_lowercase();
        let plain = self.codes.get(&lower).copied();
        let mut earlier = self.others.iter().take_while(|(at, _)| plain.is_none_or(|plain| *at < plain));
        let found = earlier.find(|(_, pattern)| match pattern {
            Pattern::Wildcard(wildcard) => wildcard.matches(&lower),
            Pattern::Regex(expression) => regexes.matches(expression, code),
        });
        found.map(|(at, _)| *at).or(plain)
    }
}

#[cfg(test)]
mod tests {
    use super::{Patterns, Regexes};

    fn first(list: &[&str]) -> Option<usize> {
        Patterns::of(list.iter()).first_match("wolf-male", &Regexes::default())
    }

    #[test]
    fn patterns_match_as_in_the_game() {
        let cases = [
            ("*", true),
            ("WOLF-*", true),
            ("*-male*", true),
            ("w**l*e", true),
            ("wolf-*-male", false),
            ("w?lf-*", false),
            ("wAlf-*", false),
            ("wolf", false),
            ("Wolf-Male", true),
            ("", false),
            ("@wo|x", true),
            ("@(?!fox).*", true),
            ("@WOLF.*", false),
        ];
        for (pattern, expected) in cases {
            assert_eq!(first(&[pattern]).is_some(), expected, "{pattern}");
        }
    }

    #[test]
    fn the_first_match_wins_whatever_its_sort() {
        assert_eq!(first(&["fox-*", "wolf-*", "wolf-male"]), Some(1));
        assert_eq!(first(&["fox-*", "WOLF-male", "*", "wolf-male"]), Some(1));
    }
}
