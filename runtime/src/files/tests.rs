use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::symlink;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::SystemTime;

use super::*;

/// A folder with `out/` to write, `in/` to read, `classes/` as an input, and `secret/`, which is not granted.
struct Host(tempfile::TempDir, Files);

impl Host {
    fn new() -> Self {
        let top = tempfile::tempdir().unwrap();
        for file in ["out/file", "in/file", "classes/file", "classes/.env", "secret/file"] {
            fs::create_dir_all(top.path().join(file).parent().unwrap()).unwrap();
            fs::write(top.path().join(file), file).unwrap();
        }
        let grants = [("out", Access::Write), ("in", Access::Read), ("classes", Access::Input)];
        let files = Files::new(&grants.map(|(name, access)| (top.path().join(name), access)), Box::new(Vec::new));
        Self(top, files.unwrap())
    }

    fn path(&self, below: &str) -> Vec<u8> {
        self.0.path().join(below).as_os_str().as_bytes().to_vec()
    }

    fn link(&self, name: &str, target: impl AsRef<Path>) {
        symlink(target, self.0.path().join(name)).unwrap();
    }

    fn read(&self, below: &str) -> Result<String> {
        let descriptor = self.1.open(&self.path(below), OpenFlags::READ, 0)?;
        let text = io::read_to_string(&*self.1.file(descriptor)?);
        self.1.close(descriptor).and(Ok(text?))
    }
}

#[track_caller]
fn assert_withheld<T: std::fmt::Debug>(outcome: Result<T>) {
    assert!(matches!(outcome, Err(Failure::Withheld { .. })), "{outcome:?}");
}

#[test]
fn no_path_leads_out_of_a_grant() {
    let host = Host::new();
    host.link("out/relative", "../secret");
    host.link("out/absolute", host.0.path().join("secret"));
    for route in ["secret", "out/../secret", "out/relative", "out/absolute", "in/./../out/relative/."] {
        // What exists and what does not get the same answer.
        for name in ["file", "absent"] {
            let path = &host.path(&format!("{route}/{name}"));
            assert_withheld(host.1.open(path, OpenFlags::READ, 0));
            assert_withheld(host.1.open(path, OpenFlags::WRITE | OpenFlags::CREATE, 0o600));
            assert_withheld(host.1.status(Target::Path(path, true)));
            assert_withheld(host.1.check_access(path, [false; 3]));
            assert_withheld(host.1.real_path(path, true));
            assert_withheld(host.1.read_link(path));
            assert_withheld(host.1.space(path));
            assert_withheld(host.1.make_folder(path, 0o700));
            assert_withheld(host.1.remove(path, false));
            assert_withheld(host.1.rename(path, &host.path("out/stolen")));
            assert_withheld(host.1.rename(&host.path("out/file"), path));
            assert_withheld(host.1.hard_link(path, &host.path("out/stolen")));
            assert_withheld(host.1.symbolic_link(path, &host.path("out/planted")));
        }
        assert_withheld(host.1.list(&host.path(route)));
    }
    assert_withheld(host.1.list(&host.path("")));
    assert_withheld(host.read("classes/.env"));
    assert_eq!(host.1.list(&host.path("classes")).unwrap(), b"file\0");
}

#[test]
fn what_may_be_read_cannot_be_changed() {
    let (host, now) = (Host::new(), SystemTime::now());
    host.link("out/link", "../in/file");
    let open = Target::Open(host.1.open(&host.path("in/file"), OpenFlags::READ, 0).unwrap());
    for target in [Target::Path(&host.path("in/file"), true), Target::Path(&host.path("out/link"), true), open] {
        assert_withheld(host.1.set_mode(target, 0));
        assert_withheld(host.1.set_times(target, now, now));
    }
    assert_withheld(host.1.open(&host.path("out/link"), OpenFlags::WRITE, 0));
    assert_withheld(host.1.hard_link(&host.path("in/file"), &host.path("out/alias")));
    assert_withheld(host.1.rename(&host.path("in/file"), &host.path("out/moved")));
    assert_withheld(host.1.remove(b"/dev/null", false));
    host.1.open(&host.path("in/file"), OpenFlags::READ | OpenFlags::TRUNCATE, 0).unwrap();
    assert_eq!(host.read("out/link").unwrap(), "in/file");
}

#[test]
fn links_and_dots_inside_grants_mean_what_they_do_on_the_host() {
    let host = Host::new();
    fs::create_dir(host.0.path().join("in/deep")).unwrap();
    host.link("out/deep", host.0.path().join("in/deep"));
    host.link("out/circle", "circle");
    assert_eq!(host.read("out/deep/../file").unwrap(), "in/file");
    for (path, errno) in [("out/circle", libc::ELOOP), ("out/file/x", libc::ENOTDIR), ("out/no/../file", libc::ENOENT)]
    {
        assert!(matches!(host.read(path), Err(Failure::Host(error)) if error.raw_os_error() == Some(errno)), "{path}");
    }
}

#[test]
fn a_link_that_comes_and_goes_is_no_way_out() {
    let (host, is_done) = (Host::new(), AtomicBool::new(false));
    let place = |name: &str| host.0.path().join("out").join(name);
    fs::create_dir(place("folder")).unwrap();
    fs::write(place("folder/file"), "inside").unwrap();
    host.link("out/link", "../secret");
    let texts: Vec<_> = std::thread::scope(|scope| {
        scope.spawn(|| {
            for name in ["folder", "link"].iter().cycle().take_while(|_| !is_done.load(Ordering::Relaxed)) {
                fs::rename(place(name), place("swapped"))
                    .and_then(|()| fs::rename(place("swapped"), place(name)))
                    .unwrap();
            }
        });
        let texts = std::iter::repeat_with(|| host.read("out/swapped/file").ok()).flatten().take(300).collect();
        is_done.store(true, Ordering::Relaxed);
        texts
    });
    assert!(texts.iter().all(|text| text == "inside"));
}

#[test]
fn a_pipe_is_refused_without_a_wait() {
    let host = Host::new();
    assert!(std::process::Command::new("mkfifo").arg(host.0.path().join("in/pipe")).status().unwrap().success());
    assert!(matches!(host.read("in/pipe"), Err(Failure::Special)));
}
