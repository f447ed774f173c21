//! The file of `-o FILE.json`, to which a census saves as it goes and from which it resumes.

use std::io::{self, Write};
use std::path::Path;

use anyhow::{Context, Result, bail};
use life_cli::{SaveTimer, Series, Soups, format_thousands, note};
use life_core::census::{Checkpoint, Plan};
use life_core::tally::{GameLimits, GroupedTally, Grouping};

pub(crate) struct SavedTotals<'a> {
    path: &'a Path,
    /// What the file held at the start, with its checkpoint split off.
    checkpoint: Option<Checkpoint>,
    text: String,
    timer: SaveTimer,
}

impl<'a> SavedTotals<'a> {
    pub(crate) fn open(path: &'a Path) -> Result<Self> {
        let text = match std::fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => String::new(),
            bytes => {
                String::from_utf8_lossy(&bytes.with_context(|| path.display().to_string())?).into_owned()
            }
        };
        let (checkpoint, totals) = Checkpoint::from_text(&text).unzip();
        Ok(Self { path, checkpoint, text: totals.unwrap_or(text), timer: SaveTimer::start() })
    }

    pub(crate) fn name(&self) -> std::path::Display<'a> {
        self.path.display()
    }

    /// The seed of the census that the file holds a part of.
    pub(crate) fn seed(&self) -> Option<u64> {
        self.checkpoint.as_ref().map(|checkpoint| checkpoint.seed)
    }

    /// Where the census starts and its totals so far, or `None` if it is finished. Fails if the file holds anything else.
    pub(crate) fn resume(
        &mut self,
        soups: &Soups<'_>,
        limits: GameLimits,
        grouping: Grouping,
    ) -> Result<Option<(Checkpoint, GroupedTally)>> {
        let mut plan = Plan::new(limits, grouping);
        for series in soups.series() {
            let Series { generator, numbers, shard } = series?;
            plan.add(&generator, numbers, shard)?;
        }
        let (name, text) = (self.name(), std::mem::take(&mut self.text));
        if text.trim().is_empty() {
            let checkpoint =
                Checkpoint { census: plan.fingerprint(), seed: soups.seed(), ..Checkpoint::default() };
            return Ok(Some((checkpoint, GroupedTally::new(grouping))));
        }
        let Some(checkpoint) = self.checkpoint.take() else {
            if !plan.is_finished_in(&text) {
                bail!(
                    "{name} is not a census of these same soups, limits and groups; save under another name"
                );
            }
            note(format_args!("{name} already holds the whole of this census"));
            return Ok(None);
        };
        if checkpoint.census != plan.fingerprint() {
            bail!(
                "{name} holds part of another census; go on with the flags that started it, or save under another name"
            );
        }
        let totals = plan
            .resume(&checkpoint, &text)
            .with_context(|| format!("{name} is damaged; remove it to start again"))?;
        note(format_args!("going on from the {} games in {name}", format_thousands(checkpoint.games)));
        Ok(Some((checkpoint, totals)))
    }

    pub(crate) fn is_due(&self) -> bool {
        self.timer.is_due()
    }

    pub(crate) fn save(&mut self, checkpoint: &Checkpoint, totals: &GroupedTally) -> Result<()> {
        self.timer.save(self.path, |output| output.write_all(checkpoint.to_text(totals).as_bytes()))
    }
}
