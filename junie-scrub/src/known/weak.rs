//! Tells a placeholder that ordinary text may hold from a key that it cannot.

/// Shorter values would match ordinary words.
pub(crate) const MIN_CHARS: usize = 8;
/// Words of this length together are a passphrase.
const PASSPHRASE_CHARS: usize = 16;

/// The consonants that often stand side by side in English.
const CONSONANT_PAIRS: &str = "bb bl br cc ch ck cl cr ct dd dg dm dr ds ff fl fr ft gg gh gl gn \
    gr gs ht kn ks ld lf lk ll lm lp ls lt lv mb mm mp ms nc nd nf ng nk nl nn ns nt nv ph pl pp \
    pr ps pt rb rc rd rf rg rk rl rm rn rp rr rs rt rv sc sh sk sl sm sn sp ss st sw tc th tl tr \
    ts tt tw wh wn wr ws xp xt";

/// Whether removing `value` wherever it stands would spoil ordinary text: it has under 8
/// characters, or is plain words of under 16. Outer whitespace does not count.
///
/// Hold such a value with [`KnownSecrets::beside_name`](crate::KnownSecrets::beside_name).
///
/// ```
/// use junie_scrub::is_weak_secret;
///
/// assert!(is_weak_secret("x7Kq2") && is_weak_secret("lm-studio"));
/// assert!(!is_weak_secret("x7Kq2Zp9") && !is_weak_secret("correct horse battery"));
/// ```
pub fn is_weak_secret(value: &str) -> bool {
    let value = value.trim();
    let length = value.chars().count();
    length < MIN_CHARS || (length < PASSPHRASE_CHARS && is_plain_words(value))
}

fn is_plain_words(value: &str) -> bool {
    let words: Vec<&[u8]> = value
        .as_bytes()
        .split(|byte| b"-_. /".contains(byte))
        .flat_map(|part| part.chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase())))
        .collect();
    let rare_letters = value.matches(['j', 'q', 'x', 'z', 'J', 'Q', 'X', 'Z']);
    // One odd pair is where two words meet, as in `localhost`.
    let odd_pairs = words.iter().flat_map(|word| word.windows(2));
    // `NOT-NEEDED` and `LM-Studio` are plain; `PROD-main-key` is somebody's own.
    let is_shouted = |word: &&[u8]| word.len() > 3 && word.iter().all(u8::is_ascii_uppercase);
    let mixes_styles = words.iter().any(is_shouted) && value.contains(char::is_lowercase);
    !mixes_styles
        && words.iter().all(|word| is_spelled_as_word(word))
        && words.iter().any(|word| word.len() >= 3)
        && rare_letters.count() <= 1
        && odd_pairs.filter(|pair| is_odd_pair(pair)).count() <= 1
}

fn is_spelled_as_word(word: &[u8]) -> bool {
    word.iter().all(u8::is_ascii_alphabetic) && (word.len() > 1 || word == b"a")
}

fn is_odd_pair(pair: &[u8]) -> bool {
    let is_vowel = |letter: &u8| b"aeiouy".contains(&letter.to_ascii_lowercase());
    let is_listed = |listed: &str| listed.as_bytes().eq_ignore_ascii_case(pair);
    !pair.iter().any(is_vowel) && !CONSONANT_PAIRS.split(' ').any(is_listed)
}
