//! What a child writes is captured in order and within the limit, and a cut is never silent.
#![no_main]

use junie_process::Command;

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [limit, repeats, text @ ..] = data else {
        return;
    };
    // Enough repeats fill a pipe several times.
    let (limit, sent) = (
        usize::from(*limit).pow(2),
        text.repeat(usize::from(*repeats)),
    );
    let cat = Command::new("/bin/cat").stdin(sent.clone());
    let mut runtime = tokio::runtime::Builder::new_current_thread();
    let runtime = runtime.enable_all().build().unwrap();
    let output = runtime.block_on(cat.capture_limit(limit).output()).unwrap();

    assert!(output.exit.success());
    assert!(output.stdout.len() <= limit && sent.starts_with(&output.stdout));
    assert_eq!(output.stdout_is_cut, output.stdout != sent);
});
