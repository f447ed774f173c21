//! All the HTML, CSS and JavaScript of life-tools. This crate serves its commands and changes with them.
//!
//! | Folder | Holds |
//! |---|---|
//! | `drawing` | the script that draws cells and recognises gestures, and the style sheet, which both pages use |
//! | `play` | the page of `life-play`, which sends commands to `life-session` and draws its frames |
//! | `static` | what `make web` adds to that page, so that its session runs in the browser and needs no server |
//! | `replay` | the page that `life-render` writes, which holds its frames and so works offline |

use std::io::Write;

use life_draw::{DrawError, Renderer};

const DRAWING_SCRIPT: &str = concat!(
    include_str!("drawing/canvas.js"),
    include_str!("drawing/flat.js"),
    include_str!("drawing/cubes.js"),
    include_str!("drawing/gestures.js")
);
const BASE_STYLE: &str = include_str!("drawing/base.css");

/// The file name and the text of each of these modules of the page.
macro_rules! play_scripts {
    ($($name:ident)*) => {
        [$((concat!(stringify!($name), ".js"), include_str!(concat!("play/", stringify!($name), ".js")))),*]
    };
}

/// The media type and the text of the file at `path` in the page of `life-play`.
pub fn play_file(path: &str) -> Option<(&'static str, &'static str)> {
    let scripts = play_scripts!(
        actions ages camera connection discover dom dots files frames gallery keyboard library link main panels rule
        selection solid state status storage tasks tools transport view
    );
    Some(match path {
        "" => ("text/html", include_str!("play/index.html")),
        "icon.svg" => ("image/svg+xml", include_str!("play/icon.svg")),
        "base.css" => ("text/css", BASE_STYLE),
        "style.css" => ("text/css", include_str!("play/style.css")),
        "panels.css" => ("text/css", include_str!("play/panels.css")),
        "small.css" => ("text/css", include_str!("play/small.css")),
        "drawing.js" => ("text/javascript", DRAWING_SCRIPT),
        _ => ("text/javascript", scripts.iter().find(|(name, _)| *name == path)?.1),
    })
}

/// A page that sends the browser on to `url`, which must need no escaping in HTML.
pub fn redirect_page(url: &str) -> String {
    format!(include_str!("redirect.html"), url = url)
}

/// Writes all the frames of `renderer` as a self-contained page that plays them. No cell is left out.
pub fn write_replay_page(renderer: Renderer, mut out: impl Write) -> Result<(), DrawError> {
    let mut replay = renderer.into_replay();
    let (title, about) = replay.heading();
    let style = format!("{BASE_STYLE}\n{}", include_str!("replay/page.css"));
    write!(
        out,
        include_str!("replay/page.html"),
        title = title,
        about = about,
        rle = replay.rle(),
        style = style
    )?;
    write!(out, "<script type=\"module\">\nconst settings = {};\nconst frames = [", replay.settings())?;
    replay.write_frames(&mut out)?;
    let player = include_str!("replay/page.js");
    Ok(write!(out, "\n];\n{DRAWING_SCRIPT}{player}</script>\n</body>\n</html>\n")?)
}
