pub(crate) mod cells;
pub(crate) mod frame;
pub(crate) mod palette;
pub(crate) mod surface;
pub(crate) mod viewport;
