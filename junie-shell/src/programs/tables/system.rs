//! Programs that show or change the machine.

use crate::programs::program::{Program, program, reader};
use crate::risk::Risk::{Data, Machine};

pub(super) const PROGRAMS: &[Program] = &[
    reader("pwd whoami id groups uname arch nproc uptime free ps pgrep pstree lsof w who tty locale getconf \
        printenv which whereis lscpu lsblk lsb_release sw_vers vm_stat netstat cal sleep clear tput")
        .no_files(),
    program("date").valued("-d --date -r --reference").inputs("-f --file").no_files().reads(&["$ !-s|--set", "+* $ !-s|--set"]),
    program("top").valued("-n -d -p -o -u").reads(&["-b"]),
    program("ulimit umask").reads(&["$"]),
    program("hostname").reads(&["$ !-F|--file|-b|--boot"]),
    program("ss").no_files().reads(&["!-K|--kill|-D|--diag"]),
    program("man").no_files().reads(&["!-P|--pager|-H|--html|-C|--config-file|-c"]),
    program("kill pkill killall").no_files(),
    program("shutdown reboot halt poweroff visudo passwd chpasswd useradd userdel usermod adduser groupadd chsh \
        umount modprobe rmmod swapoff")
        .asks(&[("", Machine)]),
    program("update-alternatives").asks(&[("!--list|--display|--query|--get-selections", Machine)]),
    program("mount").asks(&[("*", Machine)]).reads(&["$ !-a|--all"]),
    program("mkfs mkfs.ext mkfs.xfs mkfs.btrfs mkfs.vfat mkfs.fat mkfs.ntfs mkswap wipefs fdisk sfdisk parted blkdiscard")
        .asks(&[("* !-l", Data)]),
    program("diskutil").asks(&[("erase*|partition*|zero*", Data)]),
    program("systemctl launchctl")
        .asks(&[("start|stop|restart|reload|enable|disable|mask|kill|reboot|poweroff|daemon-reload|load|unload|bootout", Machine)])
        .reads(&["status|is-active|is-enabled|list-units !-H|--host"]),
    program("service").asks(&[("* start|stop|restart|reload", Machine)]),
    program("crontab").valued("-u").asks(&[("!-l", Machine)]).reads(&["$ -l !-r|-e"]),
    program("iptables ip6tables nft ufw").asks(&[("!-L|-S !status|list", Machine)]),
    program("sysctl").asks(&[("-w|-p", Machine), (".. *=*", Machine)]),
    program("defaults").asks(&[("write|delete", Machine)]),
];
