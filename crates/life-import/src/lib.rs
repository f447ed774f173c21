//! Reads Game of Life boards from workbooks, images and zip archives.
