//! A self-signed certificate for this machine.

use tempfile::TempDir;

use super::Process;

pub struct Certificate {
    pub file: String,
    pub key: String,
    _folder: TempDir,
}

impl Certificate {
    pub fn new() -> Self {
        Self::naming("IP:127.0.0.1")
    }

    pub fn naming(name: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let [file, key] =
            ["certificate", "key"].map(|name| folder.path().join(name).display().to_string());
        let request = format!(
            "req -x509 -newkey rsa:2048 -nodes -subj /CN=127.0.0.1 -config /dev/null \
             -addext subjectAltName={name} -addext basicConstraints=critical,CA:FALSE"
        );
        let words: Vec<_> = request
            .split(' ')
            .chain(["-out", &file, "-keyout", &key])
            .collect();
        assert!(Process::started("openssl", &words).wait().success());
        Self {
            file,
            key,
            _folder: folder,
        }
    }
}
