//! Opens the page in a browser without showing its token to the other users of the computer.
//!
//! Anyone can read a program's arguments, so the browser is given a private file that redirects to the address. The
//! token is in the address and not in a cookie, so it makes no difference that the visit starts at `file://`.

use std::env;
use std::io::{self, Write};

use tempfile::{Builder, TempPath};

/// Starts the browser on `url`, which must need no escaping in HTML. The file is removed when the result is dropped.
pub(crate) fn open_in_browser(url: &str) -> io::Result<TempPath> {
    // `tempfile` lets only the owner read the file.
    let create_in = |folder| Builder::new().prefix("life-play-").suffix(".html").tempfile_in(folder);
    // A browser that is packaged as a snap can read neither /tmp nor the hidden files of the home folder.
    let in_home = env::home_dir().and_then(|home| create_in(home).ok());
    let mut file = in_home.map_or_else(|| create_in(env::temp_dir()), Ok)?;
    file.write_all(life_web::redirect_page(url).as_bytes())?;
    let file = file.into_temp_path();
    open::that_detached(&file)?;
    Ok(file)
}
