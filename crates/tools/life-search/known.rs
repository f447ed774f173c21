//! Reads the file of `--known`.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use life_cli::{Output, input_would_be_lost};
use life_core::Rule;
use life_core::format::{INCOMPLETE_LINE, ReadOptions, Reader, TextLines};
use life_solve::Known;

const MAX_BYTES: usize = 1 << 20;

/// The known cells, and their rule: that of `options` if `has_rule`, and otherwise one that a comment names.
pub(crate) fn read(
    path: &Path,
    options: &ReadOptions,
    has_rule: bool,
    output: &Output,
) -> Result<(Known, Rule)> {
    ensure!(!output.replaces(path), input_would_be_lost(output));
    let name = if path == "-" { "<stdin>".to_owned() } else { path.display().to_string() };
    read_picture(path, options, has_rule).context(name)
}

fn read_picture(path: &Path, options: &ReadOptions, has_rule: bool) -> Result<(Known, Rule)> {
    let input: Box<dyn Read> = if path == "-" { Box::new(io::stdin()) } else { Box::new(File::open(path)?) };
    let mut lines = TextLines::new(input)?;
    let mut text = String::new();
    while let Some((_, line)) = lines.next_line()? {
        ensure!(text.len() + line.len() <= MAX_BYTES, "the limit for a picture is 1 MiB");
        ensure!(!line.starts_with(INCOMPLETE_LINE), "the program that wrote this picture has failed");
        ensure!(!line.starts_with("x = "), "this is RLE; make a picture of it with `life-parse --to cells`");
        text.extend([line, "\n"]);
    }
    let known = text.parse()?;
    Ok((known, if has_rule { options.default_rule() } else { rule_in_comments(&text, options)? }))
}

/// The rule that a plaintext file with these comments has. A comment that only may name another is an error.
fn rule_in_comments(text: &str, options: &ReadOptions) -> Result<Rule> {
    const ADVICE: &str = "cannot tell the rule from the comments; give --rule";
    let comments = text.lines().map(str::trim).filter(|line| line.starts_with(['!', '#']));
    let lines = comments.clone().filter(|line| line.starts_with('!')).chain(["."]);
    let empty_picture = String::from_iter(lines.flat_map(|line| [line, "\n"]));
    let record = Reader::new(empty_picture.as_bytes(), options.clone())?.next().transpose();
    let rule = record.ok().flatten().context(ADVICE)?.rule().clone();
    let mut doubts =
        comments.map(str::to_lowercase).filter(|line| line.contains("rule") || line.starts_with("#r "));
    ensure!(rule != Rule::default() || doubts.all(|line| line.ends_with(" b3/s23")), ADVICE);
    Ok(rule)
}
