//! Judges a record type that the pinned Junie does not have, by the words in its name.

const FAILURES: [&str; 6] = [
    "error",
    "failure",
    "failed",
    "fatal",
    "aborted",
    "cancelled",
];
const SUBJECTS: [&str; 4] = ["agent", "run", "session", "task"];
const ENDINGS: [&str; 5] = ["completed", "finished", "terminated", "stopped", "ended"];

/// Whether the name says that the turn failed or ended, which is not safe to skip.
pub(crate) fn sounds_terminal(kind: &str) -> bool {
    let words = words(kind);
    let words: Vec<&str> = words.iter().map(String::as_str).collect();

    let names_a_failure = words.iter().any(|word| FAILURES.contains(word));
    let ends_in_terminal = words.iter().rfind(|&&word| word != "event") == Some(&"terminal");
    let names_an_ending = words
        .windows(2)
        .any(|pair| SUBJECTS.contains(&pair[0]) && ENDINGS.contains(&pair[1]));

    names_a_failure || ends_in_terminal || names_an_ending
}

/// The lower-cased words of a name such as `LLMErrorEvent` or `task.finished`.
fn words(name: &str) -> Vec<String> {
    let mut words = Vec::new();
    for run in name.split(|character: char| !character.is_alphabetic()) {
        let letters: Vec<char> = run.chars().collect();
        let mut word = String::new();
        for (index, letter) in letters.iter().enumerate() {
            if starts_word(&letters, index) {
                words.push(std::mem::take(&mut word));
            }
            word.extend(letter.to_lowercase());
        }
        words.push(word);
    }
    words.retain(|word| !word.is_empty());
    words
}

fn starts_word(letters: &[char], index: usize) -> bool {
    let follows_lower = letters[..index].last().is_some_and(|c| c.is_lowercase());
    let precedes_lower = letters.get(index + 1).is_some_and(|c| c.is_lowercase());
    letters[index].is_uppercase() && (follows_lower || precedes_lower)
}
