//! The records that the world keeps, and the solver reads. They are plain data, laid out for loading into lanes.

pub(crate) mod body;
pub(crate) mod contact;
pub(crate) mod fluid;
pub(crate) mod joint;
