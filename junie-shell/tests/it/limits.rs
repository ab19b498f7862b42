//! A line is read up to each limit, and is too large past it.

use junie_shell::Risk;

use crate::support::risk;

#[test]
fn a_line_may_have_256_kib() {
    let line = |length: usize| format!("echo {}", "a".repeat(length - "echo ".len()));
    assert_eq!(risk(&line(256 * 1024)), None);
    assert_eq!(risk(&line(256 * 1024 + 1)), Some(Risk::TooLarge));
}

#[test]
fn only_what_is_nested_counts_as_depth() {
    assert_eq!(risk(&"echo $(ls); ".repeat(100)), None);
    let nested = format!("{}ls{}", "echo $(".repeat(40), ")".repeat(40));
    assert_eq!(risk(&nested), Some(Risk::TooLarge));
}

#[test]
fn a_line_of_many_short_words_is_read() {
    assert_eq!(risk(&format!("echo {}", "a ".repeat(100_000))), None);
}

#[test]
fn what_a_placeholder_grows_to_is_bounded() {
    let line = |places: usize, length: usize| {
        let (value, word) = ("a".repeat(length), "{}".repeat(places));
        format!("echo {value} | xargs -I{{}} echo {word}")
    };
    assert_eq!(risk(&line(100, 1000)), None);
    assert_eq!(risk(&line(1000, 100_000)), Some(Risk::TooLarge));
}

#[test]
fn the_empty_parts_of_a_word_count_each_time_it_is_expanded() {
    let line = |parts: usize| {
        let (values, word) = ("a ".repeat(60), "''$empty".repeat(parts));
        format!("empty=; for name in {values}; do echo {word}; done")
    };
    assert_eq!(risk(&line(100)), None);
    assert_eq!(risk(&line(20_000)), Some(Risk::TooLarge));
}
