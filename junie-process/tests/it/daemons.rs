//! Descendants that try to outlive the child.

use junie_fixtures::{Helper, is_alive};
use junie_process::{Child, Command, Launcher, SystemLauncher};

use crate::{command, first_line, rest};

async fn with_daemon(command: Command) -> (Child, u32) {
    let mut child = SystemLauncher.launch(command).unwrap();
    let daemon = first_line(&mut child).await.parse().unwrap();
    assert!(is_alive(daemon));
    (child, daemon)
}

#[tokio::test]
async fn a_stop_or_a_drop_ends_the_daemon_of_its_own_child() {
    let working = || with_daemon(command(Helper::new().daemon().hang()));
    let ((stopped, first), (dropped, second)) = (working().await, working().await);
    stopped.stop();
    rest(stopped).await;
    assert_eq!((is_alive(first), is_alive(second)), (false, true));
    drop(dropped);
    assert!(!is_alive(second));
}

#[cfg_attr(
    target_os = "macos",
    ignore = "macOS misses an orphan that has left the group"
)]
#[tokio::test]
async fn a_deferred_sweep_is_the_owners_choice() {
    for leaves in [false, true] {
        let (child, daemon) = with_daemon(command(Helper::new().daemon()).defer_sweep()).await;
        assert!(child.gone().await.ended.is_empty() && is_alive(daemon));
        let names = match leaves {
            true => child.leave_descendants(),
            false => child.end_descendants().await,
        };
        drop(child);
        assert_eq!(
            (names, is_alive(daemon)),
            (vec!["fake-junie".into()], leaves)
        );
        if leaves {
            let kill = if cfg!(windows) {
                "taskkill /f /pid"
            } else {
                "kill"
            };
            junie_fixtures::shell(&format!("{kill} {daemon}"))
                .output()
                .unwrap();
        }
    }
}
