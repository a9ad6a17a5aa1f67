//! What a picture's file is called, in the storage and in its URL.

pub fn name(id: &str) -> String {
    format!("{id}.jpg")
}
