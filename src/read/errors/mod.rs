//! Finds where each error starts and ends in a program's output.

mod cycle;
mod draft;
mod in_use;
mod loops;
mod message;
mod name_taken;
mod self_reference;
mod too_few;
mod units;

use super::found::Found;
use super::text::Line;
use crate::error::Error;
use crate::model::clues::SelfReference;
use crate::terraform::address::Address;
use cycle::CycleText;
use draft::Draft;
use message::Message;
use units::UnitPath;

/// An error that the next line may continue.
enum Open {
    Cycle(CycleText),
    Units(UnitPath),
    Other(Draft),
}

#[derive(Default)]
pub struct Errors {
    open: Option<Open>,
    /// 0.11 gives an object's module only in the heading above its errors.
    heading_address: Option<Address>,
}

impl Errors {
    pub fn line(&mut self, line: &Line, found: &mut Found) -> Result<(), Error> {
        if line.is_record || line.is_box_end {
            self.close(found)?;
        }
        if line.text.contains("ycle") && self.start_cycle(line, found)? {
            return Ok(());
        }
        if let Some(draft) = Draft::start(line, matches!(self.open, Some(Open::Other(_)))) {
            return self.start(Open::Other(draft), found);
        }
        let is_taken = match &mut self.open {
            Some(Open::Cycle(text)) => text.take(line),
            Some(Open::Units(path)) => path.take(line.text),
            Some(Open::Other(draft)) => draft.take(line),
            None => true,
        };
        if is_taken { Ok(()) } else { self.close(found) }
    }

    fn start_cycle(&mut self, line: &Line, found: &mut Found) -> Result<bool, Error> {
        if let Some(path) = UnitPath::start(line.text) {
            self.start(Open::Units(path), found)?;
            return Ok(true);
        }
        let mut started = false;
        for text in CycleText::starts(line) {
            self.start(Open::Cycle(text), found)?;
            started = true;
        }
        Ok(started)
    }

    fn start(&mut self, error: Open, found: &mut Found) -> Result<(), Error> {
        self.close(found)?;
        self.open = Some(error);
        Ok(())
    }

    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    pub fn close(&mut self, found: &mut Found) -> Result<(), Error> {
        match self.open.take() {
            Some(Open::Cycle(text)) => text.finish(found)?,
            Some(Open::Units(path)) => found.unit_cycle(path.units()),
            Some(Open::Other(draft)) => draft.finish().into_iter().for_each(|error| self.add(error, found)),
            None => {}
        }
        Ok(())
    }

    fn add(&mut self, mut error: Message, found: &mut Found) {
        if error.summary.ends_with(" occurred:") && error.body.is_empty() {
            self.heading_address = error.address;
            return;
        }
        if let (Some(full), Some(short)) = (&self.heading_address, &mut error.address)
            && full.object == short.object
        {
            short.clone_from(full);
        }
        if let Some(listed) = loops::read(&error) {
            return found.listed_loop(Some(listed));
        }
        if loops::static_wait(&error).is_some_and(|(awaited, waiter)| found.static_wait(&awaited, waiter)) {
            return;
        }
        match self_reference::name(&error) {
            Some(name) => {
                let written = self_reference::written(&error, &name);
                found.self_reference(SelfReference { input: found.input.to_owned(), name, at: error.at, written });
            }
            None => found.diagnostic(error.into_diagnostic(found.input)),
        }
    }
}
