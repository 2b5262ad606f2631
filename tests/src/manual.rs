//! The Rust snippets of the README and the manual, compiled and run as doctests.

macro_rules! pages {
    ($($name:ident $path:literal),+ $(,)?) => {$(
        #[doc = include_str!(concat!("../../", $path))]
        mod $name {}
    )+};
}

pages! {
    readme "README.md",
    characters "docs/characters.md",
    determinism "docs/determinism.md",
    drawing "docs/drawing.md",
    guide "docs/guide.md",
    hard_cases "docs/hard-cases.md",
    interactions "docs/interactions.md",
    joints "docs/joints.md",
    queries "docs/queries.md",
    scene_files "docs/scene-files.md",
    terrain "docs/terrain.md",
}
