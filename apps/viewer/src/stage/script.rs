//! The scene's text, as the user is editing it.

#[derive(Default)]
pub struct Script {
    pub text: String,
    /// The world's own text, or why it has none.
    pub original: Option<Result<String, String>>,
    /// The edition that this was asked for.
    pub edition: Option<u64>,
}

impl Script {
    pub fn is_changed(&self) -> bool {
        matches!(&self.original, Some(Ok(original)) if *original != self.text)
    }

    /// Takes the world's new text. What the user has typed stays until they give it up.
    pub fn offer(&mut self, original: Result<String, String>) {
        if !self.is_changed() {
            self.text = original.clone().unwrap_or_default();
        }
        self.original = Some(original);
    }
}
