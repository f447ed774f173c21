//! The files of the page, which are part of the program.

use life_draw::web;

const SCRIPT: &str = "text/javascript";
const STYLE: &str = "text/css";

/// The media type and the text of the file at `path`.
pub(super) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    Some(match path {
        "" => ("text/html", include_str!("../page/index.html")),
        "icon.svg" => ("image/svg+xml", include_str!("../page/icon.svg")),
        "base.css" => (STYLE, web::BASE_STYLE),
        "style.css" => (STYLE, include_str!("../page/style.css")),
        "drawing.js" => (SCRIPT, web::DRAWING_SCRIPT),
        "actions.js" => (SCRIPT, include_str!("../page/actions.js")),
        "camera.js" => (SCRIPT, include_str!("../page/camera.js")),
        "connection.js" => (SCRIPT, include_str!("../page/connection.js")),
        "dom.js" => (SCRIPT, include_str!("../page/dom.js")),
        "files.js" => (SCRIPT, include_str!("../page/files.js")),
        "frames.js" => (SCRIPT, include_str!("../page/frames.js")),
        "keyboard.js" => (SCRIPT, include_str!("../page/keyboard.js")),
        "library.js" => (SCRIPT, include_str!("../page/library.js")),
        "main.js" => (SCRIPT, include_str!("../page/main.js")),
        "rule.js" => (SCRIPT, include_str!("../page/rule.js")),
        "state.js" => (SCRIPT, include_str!("../page/state.js")),
        "status.js" => (SCRIPT, include_str!("../page/status.js")),
        "tasks.js" => (SCRIPT, include_str!("../page/tasks.js")),
        "tools.js" => (SCRIPT, include_str!("../page/tools.js")),
        "view.js" => (SCRIPT, include_str!("../page/view.js")),
        _ => return None,
    })
}
