//! A web page that plays a run. It holds the frames and a small player, and asks nothing of the network.
//!
//! A frame is a string of numbers, each in digits of five bits from the lowest, with a sixth that says more
//! follow. The low two bits of a number say what the rest of it is:
//!
//! | Low bits | The rest |
//! |---|---|
//! | 0 | dead cells to skip; the next number is the length of a run |
//! | 1 | rows to go down, back to the first column |
//! | 2 | layers to go on, back to the first row |
//! | 3 | the state of the runs that follow |

use std::io::Write;

use life_core::Tiling;
use serde_json::json;

use crate::DrawError;
use crate::options::{Look, Theme};
use crate::output::renderer::notes;
use crate::render::cells::{Projection, corners};
use crate::render::frame::Frame;
use crate::render::palette::{ACCENT, BORDER, DIM, FAINT, LINE, PAPER, Palette, SHADES, TEXT};
use crate::render::surface::escaped;
use crate::render::viewport::View;
use crate::sequence::Reel;

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_";

fn encoded(frame: &Frame, runs: impl Iterator<Item = life_core::Run>) -> String {
    let (view, layers, mut text) =
        (View { area: frame.extent.area, scale: 1 }, &frame.extent.layers, String::new());
    let mut put = |mut number: u64| loop {
        text.push(DIGITS[(number & 31) as usize | usize::from(number > 31) << 5].into());
        number >>= 5;
        if number == 0 {
            break;
        }
    };
    let (mut at, mut state) = ([0; 3], 1);
    for run in runs.filter(|run| layers.contains(&run.start.z)) {
        let Some([x, y, length]) = view.clip(&run) else { continue };
        let z = run.start.z.abs_diff(*layers.start());
        if z != at[2] {
            put((z - at[2]) << 2 | 2);
            at = [0, 0, z];
        }
        if y != at[1] {
            put((y - at[1]) << 2 | 1);
            at = [0, y, z];
        }
        if run.state != std::mem::replace(&mut state, run.state) {
            put(u64::from(state) << 2 | 3);
        }
        put((x - at[0]) << 2);
        put(length);
        at[0] = x + length;
    }
    text
}

pub(crate) fn write(
    reel: &mut Reel,
    look: &Look,
    palette: &Palette,
    mut out: impl Write,
) -> Result<(), DrawError> {
    let (first, extent, is_diagram) = (reel.first().clone(), reel.extent(look), reel.is_diagram());
    let (tiling, corner, notes) = (first.rule().tiling(), extent.area.top_left(), notes(&first));
    let title = escaped(notes.first().copied().unwrap_or(first.rule().family()));
    let about: Vec<_> = [format!("Rule: {}", first.rule()).as_str()]
        .iter()
        .chain(notes.iter().skip(1))
        .map(|line| escaped(line))
        .collect();
    let colours = [
        ("paper", PAPER),
        ("faint", FAINT),
        ("line", LINE),
        ("border", BORDER),
        ("dim", DIM),
        ("text", TEXT),
        ("accent", ACCENT),
    ];
    let variables: String =
        colours.iter().map(|&(name, paint)| format!("--{name}: {}; ", palette.hex(paint))).collect();
    let scheme = if look.theme == Theme::Dark { "dark" } else { "light" };
    write!(
        out,
        include_str!("page.html"),
        title = title,
        about = about.join("\n"),
        style = format_args!(":root {{ {variables}color-scheme: {scheme}; }}\n{}", include_str!("page.css")),
    )?;

    let shape = |class: i64| {
        let (corners, count) = corners(tiling, corner.x + class % 2, corner.y + class / 2);
        corners[..count].to_vec()
    };
    let projection = Projection::of(tiling);
    let settings = json!({
        "sides": extent.sides(),
        "span": projection.span([extent.sides()[0] as f64, extent.sides()[1] as f64]),
        "step": projection.step,
        "shear": projection.shear,
        "shapes": matches!(tiling, Tiling::Hexagonal | Tiling::Triangular | Tiling::Pentagonal).then(|| [0, 1, 2, 3].map(shape)),
        "angles": (tiling == Tiling::Cubic).then_some([look.yaw, look.pitch]),
        "isDiagram": is_diagram,
        "isBounded": first.rule().grid().bounds() == Some(extent.area),
        "gridLines": look.grid_lines,
        "frameRate": look.frame_rate,
        "loops": look.loops,
        "inks": (0..=u8::MAX).take(usize::from(reel.summary().rule.states()).max(32)).map(|state| palette.hex(palette.of_state(state))).collect::<Vec<_>>(),
        "shades": (0..SHADES).map(|shade| palette.hex(Palette::of_cube(shade, 0.0))).collect::<Vec<_>>(),
    });
    // Nothing that a user wrote is in a script.
    write!(out, "<script>\n\"use strict\";\nconst settings = {settings};\nconst frames = [")?;
    let mut diagram = None;
    for frame in reel.frames(look)? {
        let frame = frame?;
        let cells = match frame.shown.as_ref().filter(|_| is_diagram) {
            // Each frame is only its own row, and the player draws those before it too.
            Some(shown) => {
                let rows =
                    diagram.get_or_insert_with(|| shown.runs().collect::<Vec<_>>().into_iter().peekable());
                encoded(&frame, std::iter::from_fn(|| rows.next_if(|run| run.start.y <= frame.last_row)))
            }
            None => encoded(&frame, frame.runs()),
        };
        write!(out, "\n[\"{}\", \"{cells}\"],", frame.caption())?;
    }
    Ok(write!(out, "\n];\n{}</script>\n</body>\n</html>\n", include_str!("page.js"))?)
}
