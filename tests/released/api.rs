//! Uses the public items of the release 4e1c815 by their released names and types. Later releases must keep
//! this file compiling and passing, so it is only ever added to.
#![allow(deprecated, clippy::type_complexity)]

use std::num::NonZeroUsize;
use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use life_core::format::{
    Fault, Format, ReadError, ReadOptions, Reader, TextLines, Warning, WriteError, Writer, caption,
    is_apgcode,
};
use life_core::tally::{Exemplified, Game, Gap, Tally, TallyError};
use life_core::{
    Apgcode, Axis, BigInt, BigUint, Bounds, Cells, Character, Classifier, Edit, EditError, End, Ending,
    EngineKind, Grid, GridChoice, LimitError, Merger, NamedRule, Neighbours, Overview, Pattern, Point, Rect,
    Rule, RuleChoice, RuleError, Run, Runner, Series, Shard, Size, SoupError, Soups, Symmetry, Tiling, Twist,
    Universe, UnknownEnd, common_name, named_rules, text,
};
use life_draw::{
    Animation, Colouring, Colours, DrawError, Film, Look, Plot, Reel, Screen, Sizing, Still, Style, Theme,
    write_reel_text, write_sheet, write_strip_text, write_strips, write_text,
};

/// Fails to compile unless each function has the type written beside it.
macro_rules! signatures {
    ($($function:expr => $signature:ty;)*) => { $(const _: $signature = $function;)* };
}

signatures! {
    Point::in_space => fn(i64, i64, i64) -> Point;
    Size::new => fn(u64, u64) -> Option<Size>;
    Size::area => fn(Size) -> u128;
    Rect::new => fn(Point, Size) -> Option<Rect>;
    Rect::corner => fn(Rect) -> Point;
    Rect::last => fn(Rect) -> Point;
    Rect::union => fn(Rect, Rect) -> Rect;
    Bounds::new => fn([BigInt; 2], [BigUint; 2]) -> Option<Bounds>;
    Bounds::x => fn(&Bounds) -> &BigInt;
    Bounds::width => fn(&Bounds) -> &BigUint;
    Bounds::rect => fn(&Bounds) -> Option<Rect>;
    Bounds::union => fn(Bounds, Bounds) -> Bounds;
    Cells::layers => fn(&Cells) -> Option<RangeInclusive<i64>>;
    Pattern::new => fn(Cells, Rule) -> Option<Pattern>;
    Pattern::cells => fn(&Pattern) -> Result<&Cells, LimitError>;
    Pattern::population => fn(&Pattern) -> BigUint;
    Pattern::bounds => fn(&Pattern) -> Option<Bounds>;
    Pattern::is_vast => fn(&Pattern) -> bool;
    Pattern::area => fn(&Pattern) -> Option<Rect>;
    Pattern::generation => fn(&Pattern) -> &BigUint;
    Pattern::author => fn(&Pattern) -> Option<&str>;
    Pattern::edited => fn(Pattern, &Edit) -> Result<Pattern, EditError>;
    Pattern::edited_regardless => fn(Pattern, &Edit) -> Result<Pattern, EditError>;
    Merger::new => fn(Pattern) -> Result<Merger, EditError>;
    Merger::add => fn(&mut Merger, Pattern) -> Result<(), EditError>;
    Merger::finish => fn(Merger) -> Result<Pattern, EditError>;
    Overview::new => fn(Bounds, u32) -> Overview;
    Overview::window => fn(&Overview) -> &Bounds;
    Overview::area => fn(&Overview) -> Rect;
    Overview::scale => fn(&Overview) -> BigUint;
    Overview::is_zoomed_out => fn(&Overview) -> bool;
    Overview::dots => fn(&Overview, &Pattern) -> Result<Cells, LimitError>;
    Rule::on => fn(Rule, Grid) -> Result<Rule, RuleError>;
    Rule::states => fn(&Rule) -> u16;
    Rule::soup_states => fn(&Rule) -> u16;
    Rule::decays => fn(&Rule) -> bool;
    Rule::tiling => fn(&Rule) -> Tiling;
    Rule::family => fn(&Rule) -> &'static str;
    Rule::character => fn(&Rule) -> Option<Character>;
    Rule::colours => fn(&Rule) -> Option<&[[u8; 3]]>;
    Rule::explain => fn(&Rule) -> Vec<(&'static str, String)>;
    RuleChoice::grid => fn(&RuleChoice) -> Option<Grid>;
    RuleChoice::note => fn(&RuleChoice) -> Option<&str>;
    Neighbours::new => fn(&Cells, Size) -> Result<Neighbours, RuleError>;
    Neighbours::rule => fn(&Neighbours, &str) -> Result<RuleChoice, RuleError>;
    Grid::Twisted => fn(Twist) -> Grid;
    named_rules => fn() -> Vec<NamedRule>;
    Runner::threads => fn(Runner, NonZeroUsize) -> Runner;
    Runner::max_memory => fn(Runner, u64) -> Runner;
    Runner::stopped_by => fn(Runner, Arc<AtomicBool>) -> Runner;
    Universe::step_toward => fn(&mut Universe, &BigUint) -> Result<bool, LimitError>;
    Universe::engine => fn(&Universe) -> EngineKind;
    Classifier::max_generations => fn(Classifier, u64) -> Classifier;
    Classifier::max_growth => fn(Classifier, u64) -> Classifier;
    Ending::steps => fn(&Ending) -> Option<u64>;
    Apgcode::common_name => fn(&Apgcode) -> Option<&'static str>;
    common_name => fn(&str) -> Option<&'static str>;
    str::parse::<End> => fn(&str) -> Result<End, UnknownEnd>;
    Series::all => fn(Size, Symmetry) -> Result<Series, SoupError>;
    Series::catagolue => fn(&str) -> Result<Series, SoupError>;
    Series::with_depth_and_states => fn(Series, u64, u16) -> Result<Series, SoupError>;
    Series::of_soup => fn(&str) -> Option<(Series, u128)>;
    Series::count => fn(&Series) -> Option<u128>;
    Shard::new => fn(u64, u64, u128) -> Option<Shard>;
    Shard::numbers => fn(Shard) -> Range<u128>;
    Shard::mark => fn(Shard, &mut Pattern);
    Shard::take_from => fn(&mut Pattern) -> Option<Shard>;
    Tally::merge => fn(&mut Tally, Tally) -> Result<(), TallyError>;
    Tally::interrupt => fn(&mut Tally);
    Tally::total_steps => fn(&Tally) -> u128;
    Tally::longest => fn(&Tally) -> Option<&Exemplified>;
    Tally::gaps => fn(&Tally) -> Vec<Gap>;
    Tally::is_one_shard => fn(&Tally) -> bool;
    Tally::repeats => fn(&Tally) -> u64;
    ReadOptions::rule => fn(ReadOptions, &RuleChoice) -> ReadOptions;
    ReadOptions::grid => fn(ReadOptions, GridChoice) -> ReadOptions;
    ReadOptions::neighbours => fn(ReadOptions, Neighbours) -> Result<ReadOptions, RuleError>;
    ReadOptions::choose_rule => fn(&ReadOptions, &str) -> Result<RuleChoice, RuleError>;
    ReadOptions::rule_for => fn(&ReadOptions, Size, u64, bool) -> Result<Rule, RuleError>;
    WriteError::Vast => fn(LimitError) -> WriteError;
    is_apgcode => fn(&str) -> bool;
    text::printable => fn(&str) -> String;
    text::is_plain => fn(&str) -> bool;
    text::name_key => fn(&str) -> String;
    text::excerpt => fn(&str) -> String;
    Reel::goes_on_with => fn(&Reel, &Pattern) -> bool;
    Reel::stills => fn(&Reel) -> u64;
    Reel::zoomed_out => fn(&Reel, &Look) -> Option<BigUint>;
    Film::still => fn(Reel, &Look) -> Result<Film, DrawError>;
    Film::scaled_down => fn(&Film) -> Option<u64>;
    Film::write_page => fn(Film, Vec<u8>) -> Result<(), DrawError>;
    Plot::add => fn(&mut Plot, &Pattern) -> Result<(), DrawError>;
    Screen::new => fn(&Look) -> Screen;
    Screen::show => fn(&mut Screen, Pattern) -> Result<(), DrawError>;
    Screen::pan => fn(&mut Screen, i64, i64);
    Screen::zoom => fn(&mut Screen, i32);
    Screen::lines => fn(&mut Screen, usize, usize, Colours) -> Result<Vec<String>, DrawError>;
    write_sheet => fn(Reel, &Look, Still, Vec<u8>) -> Result<u64, DrawError>;
    write_strips => fn(Vec<Reel>, &Look, Still, Vec<u8>) -> Result<u64, DrawError>;
    write_strip_text => fn(Reel, &Look, usize, Vec<u8>) -> Result<(), DrawError>;
    write_reel_text => fn(Reel, &Look, Vec<u8>) -> Result<u64, DrawError>;
}

fn glider() -> Pattern {
    life_patterns::all().find(|&(name, _)| name == "glider").unwrap().1.parse().unwrap()
}

#[test]
fn a_program_that_runs_and_classifies() {
    // Variants can be imported through `pub use` but not through a type alias, so renamed enums are re-exported.
    use life_core::End::Spaceship;

    let turned = glider().edited(&Edit::Turn(Axis::Z, 180)).unwrap();
    let mut universe = Runner::default().engine(EngineKind::Tiles).start(turned).unwrap();
    universe.step(4).unwrap();
    let moved = universe.pattern().unwrap();
    let Run { start, length, state, .. } = moved.cells().unwrap().runs().next().unwrap();
    assert_eq!((start, length, state), (Point::new(-3, -3), 3, 1));

    let Ending { end, period, displacement, gain, objects, .. } = Classifier::default().classify(&moved);
    assert_eq!((end, period, displacement, gain), (Spaceship, Some(4), Some(Point::new(-1, -1)), None));
    assert_eq!(objects[0].0.as_str(), "xq4_153");
}

#[test]
fn a_program_that_counts_soups() {
    let series = Series::random(Size::new(4, 4).unwrap(), Symmetry::default(), 0.5, 1).unwrap();
    let soup = Soups::new(Rule::default(), series).unwrap().soup(0).unwrap();
    let mut game = Game::new(End::Death);
    game.name = soup.name();
    game.steps = Some(5);
    let mut tally = Tally::default();
    tally.add(game).unwrap();
    let stored = Tally::from_json(&tally.to_json()).unwrap();
    let Exemplified { number, example, .. } = stored.longest().unwrap();
    assert_eq!((*number, example.as_deref(), stored.games_ending(End::Death)), (5, soup.name(), 1));
}

#[test]
fn a_program_that_reads_and_writes() {
    use life_core::GridChoice::Torus;
    use life_core::format::Fault::Syntax;

    let mut reader = Reader::new(&b"x = 3, y = 1\n3o"[..], ReadOptions::default().grid(Torus)).unwrap();
    let row = reader.next().unwrap().unwrap();
    let Warning { line, .. } = reader.warnings().next().unwrap();
    let mut csv = Vec::new();
    Writer::new(Format::Csv).write(&row, &mut csv).unwrap();
    assert_eq!((line, TextLines::new(&csv[..]).unwrap().next_line().unwrap()), (2, Some((1, "1,1,1"))));
    assert!(caption(&row, "0,0").contains("population 3"));

    let ReadError { fault, .. } = "x = 1, y = 1\n?!".parse::<Pattern>().unwrap_err();
    assert!(matches!(fault, Syntax(_)) && !matches!(fault, Fault::NoSize));
}

#[test]
fn a_program_that_draws() {
    use life_draw::Animation::Gif;
    use life_draw::Style::Ascii;

    let mut look = Look::default();
    let _: (Sizing, Style, Theme, Colouring, Animation) =
        (look.sizing, look.style, look.theme, look.colouring, Gif);
    look.style = Ascii;
    let mut picture = Vec::new();
    write_text(&glider(), &look, &mut picture).unwrap();
    assert!(picture.ends_with(b"OOO\n"));

    let mut reel = Reel::new(glider());
    reel.push(glider()).unwrap();
    let mut gif = Vec::new();
    Film::moving(reel, &look).unwrap().write_animation(Gif, &mut gif).unwrap();
    assert!(gif.starts_with(b"GIF89a"));
}
