//! A real S3 server, with one bucket in a folder of its own.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use actix_web::rt::net::TcpListener;
use hyper_util::rt::{TokioExecutor, TokioIo};
use hyper_util::server::conn::auto::Builder;
use s3s::auth::SimpleAuth;
use s3s::service::{S3Service, S3ServiceBuilder};
use tempfile::TempDir;

use super::free_port;

const KEY_ID: &str = "cook";
pub const SECRET: &str = "open-sesame";

pub struct Bucket {
    endpoint: String,
    is_down: Arc<AtomicBool>,
    folder: TempDir,
}

impl Bucket {
    pub fn start() -> Self {
        let (folder, port) = (TempDir::new().unwrap(), free_port());
        std::fs::create_dir_all(folder.path().join("meals/site")).unwrap();
        let mut service = S3ServiceBuilder::new(s3s_fs::FileSystem::new(folder.path()).unwrap());
        service.set_auth(SimpleAuth::from_single(KEY_ID, SECRET));
        let listener = std::net::TcpListener::bind(("127.0.0.1", port)).unwrap();
        listener.set_nonblocking(true).unwrap();
        let is_down = Arc::<AtomicBool>::default();
        let serving = serve(listener, service.build(), is_down.clone());
        std::thread::spawn(|| actix_web::rt::System::new().block_on(serving));
        Self {
            endpoint: format!("http://127.0.0.1:{port}"),
            is_down,
            folder,
        }
    }

    pub fn settings(&self) -> [(&str, &str); 4] {
        [
            ("POTLUCK_PICTURES_URL", "s3://meals/site"),
            ("AWS_ENDPOINT_URL", &self.endpoint),
            ("AWS_ACCESS_KEY_ID", KEY_ID),
            ("AWS_SECRET_ACCESS_KEY", SECRET),
        ]
    }

    /// While it is down, it hangs up on every connection.
    pub fn set_down(&self, is_down: bool) {
        self.is_down.store(is_down, SeqCst);
    }

    /// Where the site's files lie.
    pub fn folder(&self) -> PathBuf {
        self.folder.path().join("meals/site")
    }
}

async fn serve(listener: std::net::TcpListener, service: S3Service, is_down: Arc<AtomicBool>) {
    let listener = TcpListener::from_std(listener).unwrap();
    while let Ok((socket, _)) = listener.accept().await {
        if is_down.load(SeqCst) {
            continue;
        }
        let mut server = Builder::new(TokioExecutor::new());
        server.http1().keep_alive(false);
        let connection = server.serve_connection(TokioIo::new(socket), service.clone());
        tokio::spawn(connection.into_owned());
    }
}
