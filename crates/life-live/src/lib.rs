//! The live session and local web server behind life-play.
